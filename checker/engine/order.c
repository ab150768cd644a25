#include "checker/engine/order.h"

#include "checker/engine/clock.h"
#include "checker/engine/index.h"
#include "checker/engine/intervals.h"

enum {
    LEAST_SWEEP_WEIGHT = 128,
    MOST_REPEATS_SOUGHT = 64,
};

typedef struct {
    ck_timeline key;
    ck_clock clock;
    int chain; // of its last access
    bool is_root;
} timeline_state;

typedef struct {
    ck_interval interval; // its number is the access's
    int chain;
    ck_access access;
} kept_access;

typedef struct {
    uint64_t latest; // 0 while it is free

    // For a sweep.
    uint64_t oldest_kept;
    uint64_t known_to_roots;
    int roots;
} chain_state;

struct ck_order {
    ck_index timelines;
    int root_count;
    CK_LIST(chain_state) chains;
    CK_LIST(int) free_chains;
    ck_interval *trees[2]; // reads, and all other accesses
    uint64_t access_count;
    int64_t pieces;
    int64_t timeline_count;
    int64_t next_sweep; // at this weight
    bool has_dropped;

    CK_LIST(kept_access *) found;
    CK_LIST(ck_conflict) conflicts;
    CK_LIST(ck_timeline) unused;
};

ck_order *ck_order_create(void) {
    return CK_NEW(ck_order);
}

static timeline_state *state_of(ck_order *order, ck_timeline timeline) {
    timeline_state *state = ck_index_find(&order->timelines, timeline);
    order->timeline_count += state == NULL;
    return state != NULL ? state : ck_index_get(&order->timelines, timeline, sizeof *state);
}

static ck_interval **tree_of(ck_order *order, const ck_access *access) {
    return &order->trees[access->mode != CK_READ];
}

static bool happens_before(const kept_access *kept, const timeline_state *state) {
    return kept->interval.number <= ck_clock_read(&state->clock, kept->chain);
}

static bool note_found(ck_interval *interval, void *argument) {
    ck_order *order = argument;
    CK_APPEND(order->found, (kept_access *)interval); // NOLINT(bugprone-sizeof-expression)
    return true;
}

static void find_in(ck_order *order, ck_range range, bool reads_too) {
    order->found.count = 0;
    for (int tree = 1; tree >= (reads_too ? 0 : 1); tree--) {
        ck_intervals_each(order->trees[tree], range, note_found, order);
    }
}

static int compare_ages(const void *left, const void *right) {
    const uint64_t a = (*(kept_access *const *)left)->interval.number;
    const uint64_t b = (*(kept_access *const *)right)->interval.number;
    return (a > b) - (a < b);
}

static void find_by_age(ck_order *order, ck_range range) {
    find_in(order, range, true);
    if (order->found.count > 0) {
        qsort((void *)order->found.items, order->found.count, sizeof(kept_access *), compare_ages);
    }
}

static void drop(ck_order *order, kept_access *kept) {
    ck_intervals_remove(tree_of(order, &kept->access), &kept->interval);
    order->pieces -= kept->access.bytes.count;
    free((void *)kept->access.bytes.items);
    free(kept);
}

static void meet_root(void *record, void *argument) {
    const timeline_state *state = record;
    const ck_order *order = argument;
    for (int i = 0; state->is_root && i < state->clock.count; i++) {
        const ck_tick tick = state->clock.items[i];
        chain_state *chain = &order->chains.items[tick.chain];
        if (chain->roots++ == 0 || tick.number < chain->known_to_roots) {
            chain->known_to_roots = tick.number;
        }
    }
}

static void drop_finished(ck_order *order) {
    find_by_age(order, CK_EVERYWHERE);
    for (int i = 0; i < order->found.count; i++) {
        kept_access *kept = order->found.items[i];
        const chain_state *chain = &order->chains.items[kept->chain];
        if (chain->roots == order->root_count && kept->interval.number <= chain->known_to_roots) {
            drop(order, kept);
        }
    }
    const bool too_many = order->pieces > CK_MOST_PENDING;
    order->has_dropped |= too_many;
    find_by_age(order, CK_EVERYWHERE);
    for (int i = 0; i < order->found.count; i++) {
        kept_access *kept = order->found.items[i];
        chain_state *chain = &order->chains.items[kept->chain];
        if (too_many && order->pieces > CK_MOST_PENDING / 2) {
            drop(order, kept);
        } else if (chain->oldest_kept == UINT64_MAX) {
            chain->oldest_kept = kept->interval.number;
        }
    }
}

static void prune_clock(void *record, void *argument) {
    timeline_state *state = record;
    ck_order *order = argument;
    int count = 0;
    for (int i = 0; i < state->clock.count; i++) {
        const ck_tick tick = state->clock.items[i];
        if (tick.number >= order->chains.items[tick.chain].oldest_kept) {
            state->clock.items[count++] = tick;
        }
    }
    state->clock.count = count;
    if (count == 0 && !state->is_root) {
        CK_APPEND(order->unused, state->key);
    }
}

// Forgets what can no longer matter. It runs each time that the engine has doubled in size.
static void sweep_if_due(ck_order *order) {
    if (order->pieces + order->timeline_count < order->next_sweep) {
        return;
    }
    for (int i = 0; i < order->chains.count; i++) {
        chain_state *chain = &order->chains.items[i];
        *chain = (chain_state){chain->latest, .oldest_kept = UINT64_MAX};
    }
    ck_index_each(&order->timelines, meet_root, order);
    drop_finished(order);

    order->unused.count = 0;
    ck_index_each(&order->timelines, prune_clock, order);
    for (int i = 0; i < order->unused.count; i++) {
        ck_order_end(order, order->unused.items[i]);
    }
    order->free_chains.count = 0;
    for (int i = order->chains.count - 1; i >= 0; i--) {
        if (order->chains.items[i].oldest_kept == UINT64_MAX) {
            order->chains.items[i].latest = 0;
            CK_APPEND(order->free_chains, i);
        }
    }
    order->next_sweep = 2 * (order->pieces + order->timeline_count) + LEAST_SWEEP_WEIGHT;
}

void ck_order_begin(ck_order *order, ck_timeline timeline) {
    timeline_state *state = state_of(order, timeline);
    order->root_count += !state->is_root;
    state->is_root = true;
}

void ck_order_end(ck_order *order, ck_timeline timeline) {
    timeline_state *state = ck_index_find(&order->timelines, timeline);
    if (state != NULL) {
        order->root_count -= state->is_root;
        order->timeline_count--;
        free(state->clock.items);
        ck_index_remove(&order->timelines, timeline);
    }
}

void ck_order_join(ck_order *order, ck_timeline before, ck_timeline after) {
    sweep_if_due(order);
    const timeline_state *source = ck_index_find(&order->timelines, before);
    if (source != NULL && before != after) {
        ck_clock_join(&state_of(order, after)->clock, &source->clock);
    }
}

// An access can extend any chain whose latest access happens before it. So a series of short tasks
// that depend on one another needs one chain, and clocks stay small.
static int choose_chain(ck_order *order, const timeline_state *state) {
    const uint64_t seen = ck_clock_read(&state->clock, state->chain);
    if (seen != 0 && seen == order->chains.items[state->chain].latest) {
        return state->chain;
    }
    for (int i = 0; i < state->clock.count; i++) {
        const ck_tick tick = state->clock.items[i];
        if (tick.number == order->chains.items[tick.chain].latest) {
            return tick.chain;
        }
    }
    if (order->free_chains.count > 0) {
        return order->free_chains.items[--order->free_chains.count];
    }
    CK_APPEND(order->chains, (chain_state){0});
    return order->chains.count - 1;
}

typedef struct {
    const ck_access *access;
    const timeline_state *state;
    int visits;
    kept_access *found;
} repeat_search;

static bool seek_repeat(ck_interval *interval, void *argument) {
    repeat_search *search = argument;
    kept_access *kept = (kept_access *)interval;
    if (kept->access.site == search->access->site && kept->access.mode == search->access->mode &&
        happens_before(kept, search->state) &&
        ck_bytes_equal(kept->access.bytes, search->access->bytes)) {
        search->found = kept;
    }
    return search->found == NULL && ++search->visits < MOST_REPEATS_SOUGHT;
}

// Whatever races with an access also races with its repetition, so a loop needs no memory.
static void keep(ck_order *order, timeline_state *state, const ck_access *access, ck_range range) {
    repeat_search search = {access, state};
    ck_intervals_each(*tree_of(order, access), (ck_range){range.start, range.start + 1},
                      seek_repeat, &search);
    if (search.found != NULL) {
        drop(order, search.found);
    }
    state->chain = choose_chain(order, state);
    const uint64_t number = ++order->access_count;
    order->chains.items[state->chain].latest = number;
    ck_clock_advance(&state->clock, (ck_tick){state->chain, number});

    kept_access *kept = CK_NEW(kept_access);
    *kept = (kept_access){{range, number}, state->chain, *access};
    kept->access.bytes = ck_bytes_copy(access->bytes);
    order->pieces += access->bytes.count;
    ck_intervals_add(tree_of(order, access), &kept->interval);
}

ck_conflicts ck_order_access(ck_order *order, const ck_access *access) {
    sweep_if_due(order);
    timeline_state *state = state_of(order, access->timeline);
    const ck_range range = ck_bytes_range(access->bytes);
    keep(order, state, access, range);

    find_in(order, range, access->mode != CK_READ);
    order->conflicts.count = 0;
    for (int i = 0; i < order->found.count; i++) {
        const kept_access *kept = order->found.items[i];
        const bool both_atomic = kept->access.mode == CK_ATOMIC && access->mode == CK_ATOMIC;
        if (happens_before(kept, state) || both_atomic) {
            continue;
        }
        const ck_conflict conflict = {&kept->access,
                                      ck_bytes_meet(kept->access.bytes, access->bytes)};
        if (conflict.meeting.overlap != CK_APART) {
            CK_APPEND(order->conflicts, conflict);
        }
    }
    return (ck_conflicts){order->conflicts.items, order->conflicts.count};
}

void ck_order_forget(ck_order *order, ck_range range, int kept_site) {
    find_in(order, range, true);
    for (int i = 0; i < order->found.count; i++) {
        kept_access *kept = order->found.items[i];
        if (kept->access.site != kept_site) {
            drop(order, kept);
        }
    }
}

void ck_order_doubt(ck_order *order, ck_timeline timeline) {
    const timeline_state *state = timeline != 0 ? state_of(order, timeline) : NULL;
    find_in(order, CK_EVERYWHERE, true);
    for (int i = 0; i < order->found.count; i++) {
        if (state == NULL || happens_before(order->found.items[i], state)) {
            order->found.items[i]->access.flags |= CK_DOUBTFUL;
        }
    }
}

ck_conflicts ck_order_pending(ck_order *order, ck_timeline timeline, ck_range range) {
    const timeline_state *state = state_of(order, timeline);
    find_by_age(order, range);
    order->conflicts.count = 0;
    for (int i = 0; i < order->found.count; i++) {
        if (!happens_before(order->found.items[i], state)) {
            CK_APPEND(order->conflicts, (ck_conflict){&order->found.items[i]->access});
        }
    }
    return (ck_conflicts){order->conflicts.items, order->conflicts.count};
}

bool ck_order_has_dropped(const ck_order *order) {
    return order->has_dropped;
}

static void free_clock(void *record, void *unused) {
    (void)unused;
    free(((timeline_state *)record)->clock.items);
}

void ck_order_destroy(ck_order *order) {
    find_in(order, CK_EVERYWHERE, true);
    for (int i = 0; i < order->found.count; i++) {
        drop(order, order->found.items[i]);
    }
    ck_index_each(&order->timelines, free_clock, NULL);
    ck_index_clear(&order->timelines);
    free(order->chains.items);
    free(order->free_chains.items);
    free((void *)order->found.items);
    free(order->conflicts.items);
    free(order->unused.items);
    free(order);
}
