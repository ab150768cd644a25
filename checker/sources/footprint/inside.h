// The probe's callbacks for what goes on inside a kernel. The rules are in checker/cells/.
#ifndef CK_SOURCES_FOOTPRINT_INSIDE_H
#define CK_SOURCES_FOOTPRINT_INSIDE_H

#include "checker/cells/accesses.h"
#include "checker/sources/footprint/on_gpu.h"

// Sanitizer_BarrierFlags.
enum {
    MAY_BE_UNALIGNED = 1,
    WAITS = 2,
};

CK_INLINE unsigned mode_of(unsigned flags, bool is_shared) {
    const unsigned direction = flags & ONLY_WRITES ? CK_STORES : flags & (READS | WRITES);
    if ((flags & (OF_BLOCK | OF_GPU)) == 0 && (~flags & (READS | WRITES)) != 0) {
        return direction;
    }
    return direction | (is_shared || (flags & OF_BLOCK) ? CK_STRONG_IN_BLOCK : CK_STRONG_ON_GPU);
}

CK_INLINE ck_warp *own_warps(ck_word launch) {
    return ck_warps_of(launch, ck_own_block());
}

// Only a thread's first accesses are delayed, so that a long loop still ends.
CK_INLINE void shake(ck_word launch, unsigned instruction) {
    const unsigned seed = ck_table_of(launch)->shaking_seed;
    ck_warp *warps = seed != 0 ? own_warps(launch) : nullptr;
    if (warps == nullptr || ck_own_lane(warps)->delays == CK_DELAYS_OF_A_THREAD) {
        return;
    }
    const ck_word warp = ck_own_block() * CK_LANES + ck_own_thread() / CK_LANES;
    const unsigned turn = ck_own_lane(warps)->delays++;
    const ck_word draw = ck_mix(ck_mix(warp << 32 | seed) ^ ck_mix(instruction << 8 | turn));
    if (draw >> 31 != 0) {
        asm volatile("nanosleep.u32 %0;"
                     :
                     : "r"((unsigned)draw % (CK_LONGEST_DELAY_MICROSECONDS * 1000)));
    }
}

CK_OUTLINE void check_any_access(ck_word launch, ck_word address, unsigned what) {
    ck_check_access(launch, address, what);
    shake(launch, ck_use_without_thread(what).is.instruction);
}

// Most accesses have nothing to do after their check, and so keep fewer registers during it.
CK_INLINE void check_access(ck_word launch, ck_word address, unsigned what) {
    if ((ck_mode_of(ck_use_without_thread(what)) & CK_STRONG) ||
        ck_table_of(launch)->shaking_seed != 0) {
        check_any_access(launch, address, what);
    } else {
        ck_check_if_due(launch, address, what);
    }
}

// A strong access may order others, even when it is not checked itself.
CK_INLINE bool needs_check(ck_word launch, unsigned pc, unsigned flags) {
    const bool is_spent = ck_is_spent_at_first(launch, pc);
    return !is_spent || (mode_of(flags, false) & CK_STRONG);
}

// In a cluster, the bits above say which block's memory it is.
CK_INLINE unsigned offset_in_shared(unsigned address) {
    return address % (1 << 24);
}

// Returns the access's `what`. The value is hashed first, which frees its registers.
CK_OUTLINE unsigned describe(ck_word launch, ck_word pc, ck_word address, unsigned bytes,
                             unsigned mode, const void *value) {
    ck_use use = ck_use_without_thread(ck_what(0, address, bytes, mode, value));
    use.is.instruction = ck_number_of(launch, pc, mode);
    return use.halves.what;
}

CK_OUTLINE void check_shared_access(ck_word launch, ck_word pc, unsigned address, unsigned bytes,
                                    unsigned mode, const void *value) {
    const unsigned what = describe(launch, pc, address, bytes, mode, value);
    check_access(launch, CK_IN_SHARED | offset_in_shared(address), what);
}

// GCC's threads meet at different instructions by design.
CK_INLINE ck_barrier_kind kind_of_barrier(ck_word launch, unsigned threads, unsigned flags) {
    if (!(flags & WAITS) || (threads != 0 && threads < ck_threads_of_block())) {
        return CK_FOR_SOME;
    }
    const bool is_anywhere = threads != 0 || (flags & MAY_BE_UNALIGNED) || ck_lanes_are_one(launch);
    return is_anywhere ? CK_FOR_ALL : CK_FOR_ALL_HERE;
}

CK_OUTLINE void see_barrier(ck_word launch, ck_word pc, unsigned threads, unsigned flags,
                            bool is_passed) {
    ck_warp *warps = own_warps(launch);
    if (warps != nullptr && is_passed) {
        ck_pass_barrier(launch, warps, pc, kind_of_barrier(launch, threads, flags));
    } else if (warps != nullptr) {
        ck_arrive_at_barrier(launch, warps, pc, kind_of_barrier(launch, threads, flags));
    }
}

CALLBACK before_barrier(ck_word launch, ck_word pc, unsigned, unsigned threads, unsigned flags) {
    if (launch & CK_LOOKS_INSIDE) {
        see_barrier(launch, pc, threads, flags, false);
    }
    return 0;
}

CALLBACK after_barrier(ck_word launch, ck_word pc, unsigned, unsigned threads, unsigned flags) {
    if (launch & CK_LOOKS_INSIDE) {
        see_barrier(launch, pc, threads, flags, true);
    }
    return 0;
}

CK_OUTLINE void see_warp_sync(ck_word launch, unsigned mask) {
    ck_warp *warps = own_warps(launch);
    if (warps != nullptr) {
        ck_pass_warp_sync(warps, mask);
    }
}

CALLBACK after_warp_sync(ck_word launch, ck_word, unsigned mask) {
    if ((launch & CK_LOOKS_INSIDE) && !ck_lanes_are_one(launch)) {
        see_warp_sync(launch, mask);
    }
    return 0;
}

CK_OUTLINE void see_other_barrier(ck_word launch, bool is_of_cluster) {
    ck_see_other_barrier(launch, own_warps(launch), is_of_cluster);
}

CALLBACK on_mbarrier(ck_word launch) {
    if (launch & CK_LOOKS_INSIDE) {
        see_other_barrier(launch, false);
    }
    return 0;
}

CALLBACK on_cluster_barrier(ck_word launch) {
    if (launch & CK_LOOKS_INSIDE) {
        see_other_barrier(launch, true);
    }
    return 0;
}

CALLBACK on_unseen_fill(ck_word launch) {
    if (launch & CK_LOOKS_INSIDE) {
        ck_expect_anywhere_in_shared(launch);
    }
    return 0;
}

CALLBACK on_malloc(ck_word launch, ck_word, ck_word start, ck_word bytes) {
    if ((launch & CK_LOOKS_INSIDE) && start != 0) {
        ck_forget_memory(launch, start, bytes);
    }
    return 0;
}

#endif
