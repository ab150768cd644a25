// What the happens-before engine keeps: timelines, chains and accesses.
#ifndef CK_ENGINE_ORDER_STORE_H
#define CK_ENGINE_ORDER_STORE_H

#include "checker/engine/access.h"
#include "checker/engine/clock.h"
#include "checker/engine/index.h"
#include "checker/engine/intervals.h"

typedef struct {
    ck_timeline key;
    ck_clock clock;
    int chain; // of its last access
    uint64_t thread;
    bool is_root;
    bool runs_code;
} ck_timeline_state;

typedef struct ck_kept ck_kept;

// The accesses that have one site, mode and range, newest first.
typedef struct {
    uint64_t key;
    ck_kept *newest;
} ck_twins;

struct ck_kept {
    ck_interval interval; // its number is the access's
    int chain;
    ck_access access;
    ck_twins *twins;
    ck_kept *older_twin;
};

typedef struct {
    uint64_t thread;
    uint64_t number;
} ck_witness;

typedef struct {
    uint64_t latest;         // 0 while it is free
    ck_witness witnesses[2]; // the two threads that have seen most of it, in that order

    // For a sweep.
    uint64_t oldest_kept;
    uint64_t known_to_roots;
    int roots;
} ck_chain;

typedef struct {
    ck_index timelines;
    int root_count;
    CK_LIST(ck_chain) chains;
    CK_LIST(int) free_chains;
    ck_interval *trees[2]; // reads, and all other accesses
    ck_index twins;
    uint64_t access_count;
    int64_t pieces;
    int64_t timeline_count;
    int64_t next_sweep;    // at this weight
    int64_t ticks_to_join; // until the next sweep

    CK_LIST(ck_kept *) found;
    CK_LIST(ck_timeline) unused;
} ck_store;

ck_timeline_state *ck_store_timeline(ck_store *store, ck_timeline timeline);
void ck_store_end(ck_store *store, ck_timeline timeline);

// Keeps a copy of the access as the timeline's next.
void ck_store_keep(ck_store *store, ck_timeline_state *state, const ck_access *access);
void ck_store_drop(ck_store *store, ck_kept *kept);

// Notes that the timeline's thread has seen a chain up to `tick`.
void ck_store_witness(ck_store *store, const ck_timeline_state *state, ck_tick tick);

// These fill `found`, the second with the oldest first.
void ck_store_find(ck_store *store, ck_range range, bool reads_too);
void ck_store_find_by_age(ck_store *store, ck_range range);

static inline bool ck_happens_before(const ck_kept *kept, const ck_timeline_state *state) {
    return kept->interval.number <= ck_clock_read(&state->clock, kept->chain);
}

#endif
