// The platform of the cells' test: one thread of a kernel runs at a time, on the host.
#ifndef CK_CELLS_ON_HOST_H
#define CK_CELLS_ON_HOST_H

#include "checker/cells/platform.h"

#include <string.h>

enum {
    HOST_BLOCKS = 3,
    HOST_THREADS = 96,
    HOST_SHARED_BYTES = 1024,
    HOST_BUCKETS = 64,
    HOST_MOST_FAULTS = 4096,
};

static struct {
    unsigned block;
    unsigned thread;
    unsigned bucket_count; // that are in use
    bool has_gap;
    int fault_count;
    ck_kernel_fault faults[HOST_MOST_FAULTS];
    ck_instruction instructions[CK_INSTRUCTION_NUMBERS];
    ck_bucket buckets[HOST_BUCKETS];
    _Alignas(CK_CHUNK_BYTES) char chunks[HOST_BUCKETS][CK_CHUNK_BYTES];
} host;

// As the collector would.
static inline void host_start_kernel(unsigned buckets) {
    for (int i = 0; i < HOST_BUCKETS; i++) {
        memset(host.chunks[i], 0, host.buckets[i].key != 0 ? CK_CHUNK_BYTES : 0);
        host.buckets[i] = (ck_bucket){0};
    }
    memset(host.instructions, 0, sizeof host.instructions);
    host.bucket_count = buckets;
    host.has_gap = false;
    host.fault_count = 0;
}

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)
#pragma GCC diagnostic ignored "-Wunused-parameter"

CK_INLINE unsigned ck_own_thread(void) {
    return host.thread;
}

CK_INLINE ck_word ck_own_block(void) {
    return host.block;
}

CK_INLINE unsigned ck_own_grid(void) {
    return 1;
}

CK_INLINE unsigned ck_threads_of_block(void) {
    return HOST_THREADS;
}

CK_INLINE ck_word ck_blocks_of_grid(void) {
    return HOST_BLOCKS;
}

CK_INLINE unsigned ck_shared_bytes(void) {
    return HOST_SHARED_BYTES;
}

CK_INLINE ck_arena ck_arena_of(ck_word launch) {
    return (ck_arena){host.buckets, host.bucket_count};
}

CK_INLINE char *ck_chunk_of_bucket(const ck_bucket *bucket) {
    return host.chunks[bucket - host.buckets];
}

CK_INLINE ck_bucket *ck_bucket_of_chunk(ck_word launch, const char *byte) {
    return &host.buckets[(byte - (const char *)host.chunks) / CK_CHUNK_BYTES];
}

CK_INLINE ck_instruction *ck_instruction_at(ck_word launch, unsigned number) {
    return &host.instructions[number];
}

CK_INLINE bool ck_is_thorough(ck_word launch) {
    return false;
}

CK_INLINE bool ck_is_last_lane(void) {
    return true;
}

CK_INLINE void ck_add_lanes(unsigned *count) {
    ++*count;
}

CK_INLINE unsigned ck_owner_of(ck_word launch) {
    return 1;
}

CK_INLINE bool ck_lanes_are_one(ck_word launch) {
    return launch != 0;
}

CK_INLINE ck_word ck_swap_if(ck_word *word, ck_word expected, ck_word desired) {
    return __sync_val_compare_and_swap(word, expected, desired);
}

CK_INLINE unsigned ck_atomic_max(unsigned *number, unsigned least) {
    const unsigned old = *number;
    *number = old > least ? old : least;
    return old;
}

CK_INLINE void ck_atomic_wide_max(ck_word *word, ck_word least) {
    *word = *word > least ? *word : least;
}

CK_INLINE void ck_atomic_or(unsigned *number, unsigned bits) {
    *number |= bits;
}

CK_INLINE void ck_atomic_wide_or(ck_word *word, ck_word bits) {
    *word |= bits;
}

CK_INLINE void ck_fence(void) {
}

CK_OUTLINE void ck_send_fault(ck_word launch, const ck_kernel_fault *fault) {
    host.faults[host.fault_count++] = *fault;
}

CK_INLINE void ck_admit_gap(ck_word launch) {
    host.has_gap = true;
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)

#endif
