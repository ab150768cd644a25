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
CK_INLINE void shake(ck_word launch, ck_warp *warps, unsigned instruction) {
    const unsigned seed = ck_table_of(launch)->shaking_seed;
    if (seed == 0 || warps == nullptr || ck_own_lane(warps)->delays == CK_DELAYS_OF_A_THREAD) {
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

// `address` has CK_IN_SHARED for shared memory.
CK_OUTLINE void check_access(ck_word launch, unsigned instruction, ck_word address, unsigned bytes,
                             unsigned mode, const void *value) {
    const ck_device_access access = {address, value, (unsigned short)bytes, (unsigned short)mode,
                                     instruction};
    ck_warp *warps = own_warps(launch);
    ck_check_access(launch, warps, &access);
    shake(launch, warps, instruction);
}

CK_INLINE void look_inside(ck_word launch, ck_word pc, ck_word address, unsigned bytes,
                           unsigned flags, const void *value) {
    const unsigned mode = mode_of(flags, address >= CK_IN_SHARED);
    const unsigned instruction = ck_number_of(launch, pc, mode);
    if (address < CK_IN_SHARED) {
        ck_see_reach(launch, instruction, address, bytes);
    }
    if ((mode & CK_STRONG) || !ck_is_spent(launch, instruction)) {
        check_access(launch, instruction, address, bytes, mode, value);
    }
}

// In a cluster, the bits above say which block's memory it is.
CK_INLINE unsigned offset_in_shared(unsigned address) {
    return address % (1 << 24);
}

CK_OUTLINE void look_inside_shared(ck_word launch, ck_word pc, unsigned address, unsigned bytes,
                                   unsigned flags, const void *value) {
    look_inside(launch, pc, CK_IN_SHARED | offset_in_shared(address), bytes, flags, value);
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
