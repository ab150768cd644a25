// What the probe does with an access, in a launch that it looks into. Its address has CK_IN_SHARED
// for shared memory, and `what` is from ck_what.
#ifndef CK_CELLS_ACCESSES_H
#define CK_CELLS_ACCESSES_H

#include "checker/cells/races.h"

// What is not checked from now on may still set shared memory.
CK_OUTLINE void ck_spend(ck_word launch, unsigned instruction, bool sets_shared) {
    if (instruction == 0 || sets_shared) {
        ck_expect_anywhere_in_shared(launch);
    }
    ck_admit_gap(launch);
    ck_instruction_at(launch, instruction)->accesses = CK_SPENT;
}

// Returns whether the access is to be checked.
CK_INLINE bool ck_is_due(ck_word launch, unsigned what, bool is_shared) {
    const ck_use access = ck_use_without_thread(what);
    if (ck_is_spent(launch, access.is.instruction)) {
        return false;
    }
    if (ck_count_access(launch, access.is.instruction)) {
        return true;
    }
    ck_spend(launch, access.is.instruction, is_shared && ck_stores(access));
    return false;
}

CK_INLINE void ck_check_if_due(ck_word launch, ck_word address, unsigned what) {
    const bool is_shared = address >= CK_IN_SHARED;
    if (!ck_is_due(launch, what, is_shared)) {
        return;
    }
    ck_warp *warp = ck_find_own_warp(launch);
    if (warp == 0) {
        ck_admit_gap(launch);
        return;
    }
    const ck_word use = ck_make_use(launch, warp, what);
    if (is_shared && !ck_check_shared(launch, (unsigned)address, ck_use_from(use))) {
        return;
    }
    ck_cell *cell = ck_find_cell(launch, address, ck_width_of(ck_use_from(use)));
    if (cell == 0) {
        ck_admit_gap(launch);
        return;
    }
    ck_visit_cell(launch, warp, cell, use);
}

// An access can't be ordered by its own acquire.
CK_INLINE void ck_check_access(ck_word launch, ck_word address, unsigned what) {
    const ck_use access = ck_use_without_thread(what);
    ck_check_if_due(launch, address, what);
    if (ck_mode_of(access) & CK_STRONG) {
        ck_see_flag(launch, ck_warps_of(launch, ck_own_block()), address, ck_size_of(access),
                    ck_mode_of(access));
    }
}

// The device's malloc orders the users of its memory, unseen.
CK_INLINE void ck_forget_memory(ck_word launch, ck_word start, ck_word bytes) {
    ck_cell *known = 0; // in the chunk of `at`
    for (ck_word at = start; at < start + bytes; at += CK_WORD_BYTES) {
        if (at == start || at % CK_CHUNK_REACH == 0) {
            known = ck_find_cell(launch, at, 0);
        }
        for (int i = 0; known != 0 && i < CK_CELL_SLOTS; i++) {
            ck_cell *cell = ck_cell_in(ck_chunk_around(known), ck_word_in_chunk(at));
            CK_FRESH(*ck_slot_of(cell, i)) = 0;
        }
    }
}

// An mbarrier, or the barrier of a cluster, acts as a flag that is both released and acquired.
CK_INLINE void ck_see_other_barrier(ck_word launch, ck_warp *warps, bool is_of_cluster) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    if (kernel != 0) {
        ck_raise(&kernel->has_clusters, is_of_cluster);
        const unsigned scope =
            CK_FRESH(kernel->has_clusters) ? CK_STRONG_ON_GPU : CK_STRONG_IN_BLOCK;
        ck_see_flag(launch, warps, 0, 1, CK_LOADS | CK_STORES | scope);
    }
}

#endif
