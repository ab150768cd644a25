#include "checker/engine/order_sweep.h"

#include "checker/ledger/ledger.h"

static void meet_root(void *record, void *argument) {
    const ck_timeline_state *state = record;
    const ck_store *store = argument;
    for (int i = 0; state->is_root && i < state->clock.count; i++) {
        const ck_tick tick = state->clock.items[i];
        ck_chain *chain = &store->chains.items[tick.chain];
        if (chain->roots++ == 0 || tick.number < chain->known_to_roots) {
            chain->known_to_roots = tick.number;
        }
    }
}

static void drop_finished(ck_store *store) {
    int accesses_left = CK_MOST_FINISHED;
    int64_t pieces_left = CK_MOST_PENDING / 4;
    if (store->timeline_count - store->root_count > CK_MOST_TIMELINES) {
        accesses_left = 0;
    }
    ck_store_find_by_age(store, CK_EVERYWHERE);
    for (int i = store->found.count - 1; i >= 0; i--) {
        ck_kept *kept = store->found.items[i];
        const ck_chain *chain = &store->chains.items[kept->chain];
        const uint64_t number = kept->interval.number;
        bool goes = chain->roots == store->root_count && number <= chain->known_to_roots;
        if (!goes && number <= chain->witnesses[0].number) {
            accesses_left--;
            pieces_left -= kept->access.bytes.count;
            goes = accesses_left < 0 || pieces_left < 0;
        }
        if (goes) {
            ck_store_drop(store, kept);
            store->found.items[i] = NULL;
        }
    }
}

// Goes on with what drop_finished has left in `found`.
static void drop_excess(ck_store *store) {
    const bool too_many = store->pieces > CK_MOST_PENDING;
    if (too_many) {
        ck_give_up(CK_ROW_MOST_PENDING);
    }
    for (int i = 0; i < store->found.count; i++) {
        ck_kept *kept = store->found.items[i];
        if (kept == NULL) {
            continue;
        }
        ck_chain *chain = &store->chains.items[kept->chain];
        if (too_many && store->pieces > CK_MOST_PENDING / 2) {
            ck_store_drop(store, kept);
        } else if (chain->oldest_kept == UINT64_MAX) {
            chain->oldest_kept = kept->interval.number;
        }
    }
}

static void prune_clock(void *record, void *argument) {
    ck_timeline_state *state = record;
    ck_store *store = argument;
    int count = 0;
    for (int i = 0; i < state->clock.count; i++) {
        const ck_tick tick = state->clock.items[i];
        if (tick.number >= store->chains.items[tick.chain].oldest_kept) {
            state->clock.items[count++] = tick;
        }
    }
    state->clock.count = count;
    store->ticks_to_join += (int64_t)CK_TICKS_PER_WEIGHT * count;
    if (count == 0 && !state->is_root && !state->runs_code) {
        CK_APPEND(store->unused, state->key);
    }
}

static void free_chains(ck_store *store) {
    while (store->chains.count > 0 &&
           store->chains.items[store->chains.count - 1].oldest_kept == UINT64_MAX) {
        store->chains.count--;
    }
    store->free_chains.count = 0;
    for (int i = store->chains.count - 1; i >= 0; i--) {
        if (store->chains.items[i].oldest_kept == UINT64_MAX) {
            store->chains.items[i].latest = 0;
            CK_APPEND(store->free_chains, i);
        }
    }
}

void ck_sweep_if_due(ck_store *store) {
    if (store->pieces + store->timeline_count < store->next_sweep && store->ticks_to_join > 0) {
        return;
    }
    for (int i = 0; i < store->chains.count; i++) {
        ck_chain *chain = &store->chains.items[i];
        chain->oldest_kept = UINT64_MAX;
        chain->known_to_roots = 0;
        chain->roots = 0;
    }
    ck_index_each(&store->timelines, meet_root, store);
    drop_finished(store);
    drop_excess(store);

    store->unused.count = 0;
    store->ticks_to_join = 0;
    ck_index_each(&store->timelines, prune_clock, store);
    for (int i = 0; i < store->unused.count; i++) {
        ck_store_end(store, store->unused.items[i]);
    }
    free_chains(store);
    store->next_sweep = 2 * (store->pieces + store->timeline_count) + CK_LEAST_SWEEP_WEIGHT;
    store->next_sweep += store->chains.count / CK_TICKS_PER_WEIGHT;
    store->ticks_to_join += CK_TICKS_PER_WEIGHT * store->next_sweep;
}
