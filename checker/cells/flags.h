// Order through volatile and atomic accesses. Fences can't be seen, nor which store a load has
// read. So each strong store counts as a release of its address, and each strong load as an
// acquire.
#ifndef CK_CELLS_FLAGS_H
#define CK_CELLS_FLAGS_H

#include "checker/cells/threads.h"

// Returns the warp's new step.
CK_INLINE unsigned ck_take_step(ck_warp *warp) {
    const unsigned step = ck_lesser(CK_FRESH(warp->step), CK_LAST_STEP) + 1;
    ck_raise(&warp->step, step);
    return step;
}

CK_INLINE void ck_acquire(ck_warp *warps, unsigned flags, bool is_far) {
    ck_warp *warp = ck_own_warp(warps);
    ck_add_bits(&warp->acquired, flags);
    ck_raise(&warp->acquired_in, ck_own_lane(warps)->barriers + 1);
    ck_add_bits(&warps->block.acquired, flags);
    ck_add_bits(&warps->block.acquires_far, is_far);
}

// Returns whether other threads have something new to see.
CK_INLINE bool ck_release(ck_warp *warps, unsigned flags, bool is_far) {
    ck_warp *warp = ck_own_warp(warps);
    bool changes = ck_raise(&warp->released_at, ck_take_step(warp));
    changes |= ck_add_bits(&warp->released, flags);
    changes |= ck_add_bits(&warps->block.released, flags);
    changes |= ck_raise(&warps->block.released_in, ck_own_lane(warps)->barriers);
    changes |= ck_add_bits(&warps->block.releases_far, is_far);
    return changes;
}

// `warps` is NULL for a block that is not checked, which may have acquired anything.
CK_OUTLINE void ck_see_flag(ck_word launch, ck_warp *warps, ck_word address, unsigned bytes,
                            unsigned mode) {
    unsigned flags = 0;
    for (unsigned byte = 0; byte < bytes; byte += CK_WORD_BYTES) {
        flags |= 1U << ck_mix((address + byte) / CK_WORD_BYTES) / (~0U / CK_FLAG_BITS + 1);
    }
    const bool is_far = (mode & CK_STRONG_ON_GPU) != 0;
    if (warps != 0 && (mode & CK_LOADS)) {
        ck_acquire(warps, flags, is_far);
    }
    ck_kernel_state *kernel = mode & CK_STORES ? ck_own_kernel(launch) : 0;
    if (kernel == 0) {
        return;
    }
    const unsigned acquired = warps != 0 ? CK_FRESH(ck_own_warp(warps)->acquired) : ~0U;
    bool changes = warps != 0 && ck_release(warps, flags, is_far);
    for (unsigned left = flags; left != 0; left &= left - 1) {
        changes |= ck_add_bits(&kernel->passes_on[__builtin_ctz(left)], acquired);
    }
    if (changes) {
        ck_fence();
    }
}

// Whether some chain of releases and acquires leads from one set of flags to the other.
CK_INLINE bool ck_flags_lead(ck_word launch, unsigned released, unsigned acquired) {
    ck_kernel_state *kernel = released != 0 ? ck_own_kernel(launch) : 0;
    unsigned followed = 0;
    while (kernel != 0 && (acquired & released) == 0 && acquired != followed) {
        const int flag = __builtin_ctz(acquired & ~followed);
        followed |= 1U << flag;
        acquired |= CK_FRESH(kernel->passes_on[flag]);
    }
    return (acquired & released) != 0;
}

// When and where an earlier access was made.
typedef struct {
    unsigned block;
    unsigned thread;
    unsigned barriers;
    unsigned step;
} ck_moment;

// Whether flags could have ordered that moment before this thread's next access.
CK_INLINE bool ck_flags_may_order(ck_word launch, ck_warp *warps, ck_moment then) {
    ck_warp *warp = ck_own_warp(warps);
    const unsigned acquired = CK_FRESH(warp->acquired);
    if (acquired == 0) {
        return false;
    }
    ck_warp *others = ck_warps_of(launch, then.block);
    const bool is_linked =
        others == warps
            ? CK_FRESH(warp->acquired_in) > then.barriers || CK_FRESH(warps->block.named_clock)
            : CK_FRESH(warps->block.acquires_far) && CK_FRESH(others->block.releases_far);
    ck_warp *other = &others[then.thread / CK_LANES];
    unsigned released = CK_FRESH(other->released_at) > then.step ? CK_FRESH(other->released) : 0;
    if (CK_FRESH(others->block.released_in) > then.barriers) {
        released |= CK_FRESH(others->block.released);
    }
    return is_linked && ck_flags_lead(launch, released, acquired);
}

#endif
