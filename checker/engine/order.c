#include "checker/engine/order.h"

#include "checker/engine/order_sweep.h"

struct ck_order {
    ck_store store;
    CK_LIST(ck_conflict) conflicts;
};

ck_order *ck_order_create(void) {
    return CK_NEW(ck_order);
}

static ck_timeline_state *set_root(ck_store *store, ck_timeline timeline, bool is_root) {
    ck_timeline_state *state = ck_store_timeline(store, timeline);
    store->root_count += is_root - state->is_root;
    state->is_root = is_root;
    return state;
}

void ck_order_begin(ck_order *order, ck_timeline timeline) {
    set_root(&order->store, timeline, true);
}

void ck_order_start(ck_order *order, ck_timeline timeline, uint64_t thread) {
    ck_timeline_state *state = set_root(&order->store, timeline, true);
    state->thread = thread;
    state->runs_code = true;
}

void ck_order_rest(ck_order *order, ck_timeline timeline) {
    set_root(&order->store, timeline, false);
}

uint64_t ck_order_thread_of(ck_order *order, ck_timeline timeline) {
    return ck_store_timeline(&order->store, timeline)->thread;
}

void ck_order_end(ck_order *order, ck_timeline timeline) {
    ck_store_end(&order->store, timeline);
}

bool ck_order_join(ck_order *order, ck_timeline before, ck_timeline after) {
    ck_store *store = &order->store;
    ck_sweep_if_due(store);
    const ck_timeline_state *source = ck_index_find(&store->timelines, before);
    if (source == NULL || before == after) {
        return false;
    }
    ck_timeline_state *target = ck_store_timeline(store, after);
    if (target->thread == 0 || !(target->is_root || target->runs_code)) {
        target->thread = source->thread;
    }
    store->ticks_to_join -= source->clock.count;
    if (!ck_clock_join(&target->clock, &source->clock)) {
        return false;
    }
    for (int i = 0; target->runs_code && i < source->clock.count; i++) {
        ck_store_witness(store, target, source->clock.items[i]);
    }
    return true;
}

static bool is_known_elsewhere(const ck_store *store, const ck_kept *kept, uint64_t thread) {
    const ck_witness *best = store->chains.items[kept->chain].witnesses;
    return kept->interval.number <= best[best[0].thread == thread].number;
}

ck_conflicts ck_order_access(ck_order *order, const ck_access *access) {
    ck_store *store = &order->store;
    ck_timeline_state *state = ck_store_timeline(store, access->timeline);
    const uint64_t thread = state->thread;
    ck_sweep_if_due(store); // which ends a timeline that knows nothing
    state = ck_store_timeline(store, access->timeline);
    state->thread = thread;
    ck_store_keep(store, state, access);

    ck_store_find(store, ck_bytes_range(access->bytes), access->mode != CK_READ);
    order->conflicts.count = 0;
    for (int i = 0; i < store->found.count; i++) {
        const ck_kept *kept = store->found.items[i];
        const bool both_atomic = kept->access.mode == CK_ATOMIC && access->mode == CK_ATOMIC;
        if (ck_happens_before(kept, state) || both_atomic) {
            continue;
        }
        const ck_conflict conflict = {&kept->access,
                                      ck_bytes_meet(kept->access.bytes, access->bytes),
                                      is_known_elsewhere(store, kept, thread)};
        if (conflict.meeting.overlap != CK_APART) {
            CK_APPEND(order->conflicts, conflict);
        }
    }
    return (ck_conflicts){order->conflicts.items, order->conflicts.count};
}

void ck_order_forget(ck_order *order, ck_range range, int kept_site) {
    ck_store *store = &order->store;
    ck_store_find(store, range, true);
    for (int i = 0; i < store->found.count; i++) {
        ck_kept *kept = store->found.items[i];
        if (kept->access.site != kept_site) {
            ck_store_drop(store, kept);
        }
    }
}

void ck_order_doubt(ck_order *order, ck_timeline timeline) {
    ck_store *store = &order->store;
    const ck_timeline_state *state = timeline != 0 ? ck_store_timeline(store, timeline) : NULL;
    ck_store_find(store, CK_EVERYWHERE, true);
    for (int i = 0; i < store->found.count; i++) {
        if (state == NULL || ck_happens_before(store->found.items[i], state)) {
            store->found.items[i]->access.flags |= CK_DOUBTFUL;
        }
    }
}

bool ck_order_has_pending(ck_order *order, ck_timeline timeline, ck_range range, bool reads_too) {
    ck_store *store = &order->store;
    const ck_timeline_state *state = ck_store_timeline(store, timeline);
    ck_store_find(store, range, reads_too);
    bool found = false;
    for (int i = 0; i < store->found.count && !found; i++) {
        found = !ck_happens_before(store->found.items[i], state);
    }
    return found;
}

ck_conflicts ck_order_pending(ck_order *order, ck_timeline timeline, ck_range range) {
    ck_store *store = &order->store;
    const ck_timeline_state *state = ck_store_timeline(store, timeline);
    ck_store_find_by_age(store, range);
    order->conflicts.count = 0;
    for (int i = 0; i < store->found.count; i++) {
        if (!ck_happens_before(store->found.items[i], state)) {
            CK_APPEND(order->conflicts, (ck_conflict){&store->found.items[i]->access});
        }
    }
    return (ck_conflicts){order->conflicts.items, order->conflicts.count};
}

static void free_clock(void *record, void *unused) {
    (void)unused;
    free(((ck_timeline_state *)record)->clock.items);
}

void ck_order_destroy(ck_order *order) {
    ck_store *store = &order->store;
    ck_store_find(store, CK_EVERYWHERE, true);
    for (int i = 0; i < store->found.count; i++) {
        ck_store_drop(store, store->found.items[i]);
    }
    ck_index_each(&store->timelines, free_clock, NULL);
    ck_index_clear(&store->timelines);
    free(store->chains.items);
    free(store->free_chains.items);
    free((void *)store->found.items);
    free(store->unused.items);
    free(order->conflicts.items);
    free(order);
}
