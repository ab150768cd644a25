// What is kept for a kernel as a whole, and for each of its blocks, warps and lanes.
#ifndef CK_CELLS_THREADS_H
#define CK_CELLS_THREADS_H

#include "checker/cells/arena.h"

enum {
    CK_FLAG_BITS = 32,   // the addresses of strong accesses are hashed to one of these
    CK_THREAD_BITS = 23, // a cell has room for so many threads of a grid
    CK_STEP_BITS = 8,
    CK_LAST_STEP = (1 << CK_STEP_BITS) - 1,
    CK_LAST_BARRIER = 0xffff,
    CK_FAULTS_TOLD = 1024,
};

typedef struct {
    unsigned passes_on[CK_FLAG_BITS]; // what those who released a flag had acquired
    unsigned farthest_shared;
    unsigned is_filled_unseen; // its shared memory, by copies or by other blocks
    unsigned has_clusters;
    ck_word told[CK_FAULTS_TOLD];
} ck_kernel_state;

typedef struct {
    ck_word meeting;      // the latest barrier: its number, its instruction and a thread at it
    unsigned named_clock; // 0 until there is a barrier for only some of the threads
    unsigned acquired;
    unsigned released;
    unsigned released_in; // the most barriers that a thread had passed by then
    unsigned acquires_far;
    unsigned releases_far;
} ck_block_state;

typedef struct {
    unsigned partners; // the mask of its syncs with a part of the warp
    unsigned short barriers;
    unsigned short arrived_at;
    unsigned short last_store;
    unsigned short delays;
} ck_lane;

// Flags are followed for the warp as one, since compilers let one lane do the atomics of all.
typedef struct __attribute__((aligned(512))) {
    unsigned step; // goes on at each sync and each release
    unsigned synced_at;
    unsigned partly_synced_at;
    unsigned released_at;
    unsigned released;
    unsigned acquired;
    unsigned acquired_in; // one more than the barriers that it had passed by then
    ck_block_state block; // only a block's first warp uses this
    ck_lane lanes[CK_LANES];
} ck_warp;

CK_INLINE unsigned ck_bits_for(ck_word count) {
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

// A thread's number in the grid is its block's, with so many bits below it.
CK_INLINE unsigned ck_block_shift(void) {
    return ck_bits_for((ck_threads_of_block() - 1) / CK_LANES * CK_LANES + CK_LANES);
}

// The other bits of 32 count barriers, which need no more than half.
CK_INLINE unsigned ck_thread_bits(void) {
    const unsigned needed = ck_block_shift() + ck_bits_for(ck_blocks_of_grid());
    return needed > 16 ? ck_lesser(needed, CK_THREAD_BITS) : 16;
}

CK_INLINE ck_kernel_state *ck_own_kernel(ck_word launch) {
    return (ck_kernel_state *)ck_state_at(launch, CK_KERNEL_SPACE, 0);
}

// A block's warps lie in one chunk, so it is checked whole or not at all. NULL if it is not.
CK_INLINE ck_warp *ck_find_warp(ck_word launch, ck_word block, unsigned thread) {
    const ck_word first_thread = block << ck_block_shift();
    if (first_thread >> CK_THREAD_BITS != 0) {
        return 0;
    }
    const unsigned warp = ((unsigned)first_thread + thread) / CK_LANES;
    const unsigned offset = warp * (unsigned)sizeof(ck_warp);
    return (ck_warp *)ck_find_state(launch, CK_WARP_SPACE, offset, 0);
}

CK_OUTLINE ck_warp *ck_find_own_warp(ck_word launch) {
    return ck_find_warp(launch, ck_own_block(), ck_own_thread());
}

CK_OUTLINE ck_warp *ck_warps_of(ck_word launch, ck_word block) {
    ck_warp *warps = ck_find_warp(launch, block, 0);
    if (warps == 0) {
        ck_admit_gap(launch);
    }
    return warps;
}

CK_INLINE ck_warp *ck_own_warp(ck_warp *warps) {
    return &warps[ck_own_thread() / CK_LANES];
}

CK_INLINE ck_lane *ck_lane_of(ck_warp *warps, unsigned thread) {
    return &warps[thread / CK_LANES].lanes[thread % CK_LANES];
}

CK_INLINE ck_lane *ck_own_lane(ck_warp *warps) {
    return ck_lane_of(warps, ck_own_thread());
}

#endif
