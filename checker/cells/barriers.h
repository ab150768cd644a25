// Order through barriers and the syncs of warps, and barriers that not all threads reach.
//
// A thread counts the barriers that it has passed. Where some are for only a part of the block, the
// count becomes a Lamport clock, which may order too much but never too little.
#ifndef CK_CELLS_BARRIERS_H
#define CK_CELLS_BARRIERS_H

#include "checker/cells/faults.h"
#include "checker/cells/flags.h"

CK_INLINE bool ck_had_other_partners(ck_warp *warp, unsigned mask) {
    bool found = false;
    for (unsigned left = mask; left != 0; left &= left - 1) {
        const unsigned partners = CK_FRESH(warp->lanes[__builtin_ctz(left)].partners);
        found |= partners != 0 && partners != mask;
    }
    return found;
}

// A lane that changes partners may pass order on to any other, so that sync counts for them all.
// Each of its partners must see to this, as it may go on before that lane has come here.
CK_INLINE void ck_pass_warp_sync(ck_warp *warps, unsigned mask) {
    ck_warp *warp = ck_own_warp(warps);
    ck_lane *lane = ck_own_lane(warps);
    if (mask != ~0U && lane->partners != ~0U) {
        CK_FRESH(lane->partners) = ck_had_other_partners(warp, mask) ? ~0U : mask;
    }
    const bool is_for_all = mask == ~0U || lane->partners == ~0U;
    ck_raise(is_for_all ? &warp->synced_at : &warp->partly_synced_at, ck_take_step(warp));
}

CK_INLINE unsigned ck_next_barrier(const ck_lane *lane) {
    return ck_lesser(lane->barriers + 1, CK_LAST_BARRIER);
}

CK_OUTLINE void ck_tell_of_barrier(ck_word launch, ck_kernel_fault_kind what, ck_word pc,
                                   ck_word other_pc, unsigned other_thread) {
    if (other_pc != 0 && ck_is_news(launch, what, ck_mix(pc * other_pc))) {
        ck_kernel_fault fault = {what, 0, 0, ck_own_party(pc, 0), ck_own_party(other_pc, 0)};
        fault.earlier.thread = (unsigned short)other_thread;
        ck_send_fault(launch, &fault);
    }
}

CK_INLINE void ck_check_meeting(ck_word launch, ck_warp *warps, ck_word pc, unsigned barrier) {
    const unsigned instruction = ck_number_of(launch, pc, 0);
    ck_word first = CK_FRESH(warps->block.meeting);
    if (first >> 32 != barrier) {
        const ck_word own = (ck_word)barrier << 32 | instruction << 16 | ck_own_thread();
        first = ck_swap_if(&warps->block.meeting, first, own);
    }
    const unsigned other = first >> 16 & 0xffff;
    if (first >> 32 == barrier && instruction != 0 && other != instruction) {
        ck_tell_of_barrier(launch, CK_BARRIERS_DIFFER, pc, ck_pc_of(launch, other), first & 0xffff);
    }
}

typedef enum {
    CK_FOR_SOME,    // of the block's threads, or it doesn't wait
    CK_FOR_ALL,     // that have not ended
    CK_FOR_ALL_HERE // which must all be at this instruction
} ck_barrier_kind;

CK_INLINE void ck_arrive_at_barrier(ck_word launch, ck_warp *warps, ck_word pc,
                                    ck_barrier_kind kind) {
    ck_lane *lane = ck_own_lane(warps);
    const unsigned barrier = ck_next_barrier(lane);
    CK_FRESH(lane->arrived_at) = (unsigned short)barrier;
    if (kind == CK_FOR_SOME || CK_FRESH(warps->block.named_clock) != 0) {
        ck_raise(&warps->block.named_clock, barrier);
    } else if (kind == CK_FOR_ALL_HERE && barrier < CK_LAST_BARRIER) {
        ck_check_meeting(launch, warps, pc, barrier);
    }
}

// A thread that hasn't come has ended. That is allowed, unless it went on to the code beyond. Some
// thread that has come is next to one that hasn't, so each looks only at its neighbour.
CK_INLINE void ck_check_neighbour(ck_word launch, ck_warp *warps, ck_word pc, unsigned barrier) {
    const unsigned thread = (ck_own_thread() + 1) % ck_threads_of_block();
    ck_lane *lane = ck_lane_of(warps, thread);
    if (CK_FRESH(lane->arrived_at) + 1U == barrier) {
        const ck_word store = ck_pc_of(launch, CK_FRESH(lane->last_store));
        if (store > pc && store - pc < CK_LONGEST_FUNCTION) {
            ck_tell_of_barrier(launch, CK_BARRIER_IS_SKIPPED, pc, store, thread);
        }
    }
}

CK_INLINE void ck_pass_barrier(ck_word launch, ck_warp *warps, ck_word pc, ck_barrier_kind kind) {
    ck_lane *lane = ck_own_lane(warps);
    const unsigned barrier = ck_next_barrier(lane);
    const unsigned named_clock = CK_FRESH(warps->block.named_clock);
    lane->barriers = (unsigned short)(named_clock > barrier ? named_clock : barrier);
    ck_add_bits(&ck_own_warp(warps)->acquired, CK_FRESH(warps->block.acquired));
    if (kind == CK_FOR_ALL_HERE && named_clock == 0) {
        ck_check_neighbour(launch, warps, pc, barrier);
    }
}

#endif
