#include "checker/engine/order_store.h"

#include "checker/ledger/ledger.h"
#include "offload/random.h"

ck_timeline_state *ck_store_timeline(ck_store *store, ck_timeline timeline) {
    ck_timeline_state *state = ck_index_find(&store->timelines, timeline);
    store->timeline_count += state == NULL;
    return state != NULL ? state : ck_index_get(&store->timelines, timeline, sizeof *state);
}

void ck_store_end(ck_store *store, ck_timeline timeline) {
    ck_timeline_state *state = ck_index_find(&store->timelines, timeline);
    if (state != NULL) {
        store->root_count -= state->is_root;
        store->timeline_count--;
        free(state->clock.items);
        ck_index_remove(&store->timelines, timeline);
    }
}

static ck_interval **tree_of(ck_store *store, const ck_access *access) {
    return &store->trees[access->mode != CK_READ];
}

static bool note_found(ck_interval *interval, void *argument) {
    ck_store *store = argument;
    CK_APPEND(store->found, (ck_kept *)interval); // NOLINT(bugprone-sizeof-expression)
    return true;
}

void ck_store_find(ck_store *store, ck_range range, bool reads_too) {
    store->found.count = 0;
    for (int tree = 1; tree >= (reads_too ? 0 : 1); tree--) {
        ck_intervals_each(store->trees[tree], range, note_found, store);
    }
}

static int compare_ages(const void *left, const void *right) {
    const uint64_t a = (*(ck_kept *const *)left)->interval.number;
    const uint64_t b = (*(ck_kept *const *)right)->interval.number;
    return (a > b) - (a < b);
}

void ck_store_find_by_age(ck_store *store, ck_range range) {
    ck_store_find(store, range, true);
    if (store->found.count > 0) {
        qsort((void *)store->found.items, store->found.count, sizeof(ck_kept *), compare_ages);
    }
}

void ck_store_drop(ck_store *store, ck_kept *kept) {
    ck_kept **link = &kept->twins->newest;
    while (*link != kept) {
        link = &(*link)->older_twin;
    }
    *link = kept->older_twin;
    if (kept->twins->newest == NULL) {
        ck_index_remove(&store->twins, kept->twins->key);
    }
    ck_intervals_remove(tree_of(store, &kept->access), &kept->interval);
    store->pieces -= kept->access.bytes.count;
    free((void *)kept->access.bytes.items);
    free(kept);
}

void ck_store_witness(ck_store *store, const ck_timeline_state *state, ck_tick tick) {
    ck_witness *best = store->chains.items[tick.chain].witnesses;
    const ck_witness own = {state->thread, tick.number};
    if (own.number > best[0].number) {
        best[1] = best[0].thread != own.thread ? best[0] : best[1];
        best[0] = own;
    } else if (own.number > best[1].number && own.thread != best[0].thread) {
        best[1] = own;
    }
}

// An access can extend any chain whose latest access happens before it. So a series of short tasks
// that depend on one another needs one chain, and clocks stay small.
static int choose_chain(ck_store *store, const ck_timeline_state *state) {
    const uint64_t seen = ck_clock_read(&state->clock, state->chain);
    if (seen != 0 && seen == store->chains.items[state->chain].latest) {
        return state->chain;
    }
    for (int i = 0; i < state->clock.count; i++) {
        const ck_tick tick = state->clock.items[i];
        if (tick.number == store->chains.items[tick.chain].latest) {
            return tick.chain;
        }
    }
    if (store->free_chains.count > 0) {
        return store->free_chains.items[--store->free_chains.count];
    }
    CK_APPEND(store->chains, (ck_chain){0});
    return store->chains.count - 1;
}

static uint64_t key_of_twins(const ck_access *access) {
    uint64_t key = sd_random_bits(access->site, access->mode);
    for (int i = 0; i < access->bytes.count; i++) {
        const ck_span *span = &access->bytes.items[i].span;
        key = sd_random_bits(sd_random_bits(key, span->start), ck_span_end(span));
    }
    return key;
}

// One that is less sure doesn't stand for a sure one.
static bool repeats(const ck_access *later, const ck_access *earlier) {
    return (earlier->flags == later->flags || earlier->flags == (later->flags | CK_DOUBTFUL)) &&
           earlier->site == later->site && earlier->key == later->key &&
           earlier->mode == later->mode && ck_bytes_equal(earlier->bytes, later->bytes);
}

// Whatever races with an access also races with its repetition, so a loop needs no memory. Of too
// many that are unordered, the oldest stay, since a wait for the wrong ones most often misses
// those.
static void drop_twins(ck_store *store, const ck_timeline_state *state, const ck_kept *newest) {
    int count = 1;
    for (ck_kept *twin = newest->older_twin, *next = NULL; twin != NULL; twin = next) {
        next = twin->older_twin;
        if (ck_happens_before(twin, state) && repeats(&newest->access, &twin->access)) {
            ck_store_drop(store, twin);
        } else {
            count++;
        }
    }
    if (count > CK_MOST_TWINS) {
        ck_kept *middle = newest->older_twin;
        for (int i = 0; i < CK_MOST_TWINS / 2; i++) {
            middle = middle->older_twin;
        }
        ck_store_drop(store, middle);
    }
}

void ck_store_keep(ck_store *store, ck_timeline_state *state, const ck_access *access) {
    state->chain = choose_chain(store, state);
    const ck_tick tick = {state->chain, ++store->access_count};
    store->chains.items[tick.chain].latest = tick.number;
    ck_clock_advance(&state->clock, tick);
    if (state->runs_code) {
        ck_store_witness(store, state, tick);
    }

    ck_twins *twins = ck_index_get(&store->twins, key_of_twins(access), sizeof *twins);
    ck_kept *kept = CK_NEW(ck_kept);
    *kept = (ck_kept){
        {ck_bytes_range(access->bytes), tick.number}, tick.chain, *access, twins, twins->newest};
    kept->access.bytes = ck_bytes_copy(access->bytes);
    twins->newest = kept;
    store->pieces += access->bytes.count;
    ck_intervals_add(tree_of(store, access), &kept->interval);
    drop_twins(store, state, kept);
}
