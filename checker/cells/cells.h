// The rule for races. Each word of memory has a cell with up to four earlier accesses.
//
// Two accesses race if they share a byte, one stores, they are not both strong enough for the
// distance between their threads, and nothing orders them.
#ifndef CK_CELLS_CELLS_H
#define CK_CELLS_CELLS_H

#include "checker/cells/barriers.h"

enum {
    CK_CELL_SLOTS = 4,
    CK_VALUE_BITS = 6,
    CK_NO_SLOT = -1,
};

// All zeros in a free slot. Counts that don't fit stay at their greatest value, which orders the
// access before all that its thread's block or warp does after one more sync.
typedef union {
    struct {
        unsigned who; // the thread's number in the grid, with its count of barriers above it
        unsigned bytes : CK_WORD_BYTES;
        unsigned stores : 1;
        unsigned strength : 2; // the mode's bits, shifted down
        unsigned instruction : CK_INSTRUCTION_BITS;
        unsigned step : CK_STEP_BITS;
        unsigned value : CK_VALUE_BITS; // a hash of what a plain store writes
    } is;
    ck_word word;
} ck_use;

typedef struct {
    ck_use slots[CK_CELL_SLOTS];
} ck_cell;

typedef enum {
    CK_ONE_WARP,
    CK_ONE_BLOCK,
    CK_TWO_BLOCKS,
} ck_distance;

CK_INLINE unsigned ck_thread_in_grid(ck_use use) {
    return use.is.who & ((1U << ck_thread_bits()) - 1);
}

CK_INLINE ck_moment ck_moment_of(ck_use use) {
    const unsigned thread = ck_thread_in_grid(use);
    const ck_moment then = {thread >> ck_block_shift(), thread & ((1U << ck_block_shift()) - 1),
                            use.is.who >> ck_thread_bits(), use.is.step};
    return then;
}

CK_INLINE ck_distance ck_distance_of(ck_use a, ck_use b) {
    const unsigned apart = ck_thread_in_grid(a) ^ ck_thread_in_grid(b);
    if (apart < CK_LANES) {
        return CK_ONE_WARP;
    }
    return apart >> ck_block_shift() == 0 ? CK_ONE_BLOCK : CK_TWO_BLOCKS;
}

CK_INLINE unsigned ck_mode_of(ck_use use) {
    return use.is.strength * CK_STRONG_IN_BLOCK | (use.is.stores ? CK_STORES : CK_LOADS);
}

// With neither bytes nor a value yet.
CK_INLINE ck_use ck_own_use(ck_word launch, ck_warp *warps, unsigned instruction, unsigned mode) {
    const unsigned last_barrier = ck_lesser(~0U >> ck_thread_bits(), CK_LAST_BARRIER - 1);
    const unsigned barriers = ck_own_lane(warps)->barriers;
    const unsigned step = CK_FRESH(ck_own_warp(warps)->step);
    if (barriers > last_barrier || step > CK_LAST_STEP) {
        ck_admit_gap(launch);
    }
    const unsigned lane = ck_lanes_are_one(launch) ? ck_own_thread() % CK_LANES : 0;
    const unsigned thread = ((unsigned)ck_own_block() << ck_block_shift()) + ck_own_thread() - lane;
    ck_use use = {.word = 0};
    use.is.who = ck_lesser(barriers, last_barrier) << ck_thread_bits() | thread;
    use.is.stores = (mode & CK_STORES) != 0;
    use.is.strength = (mode & CK_STRONG) / CK_STRONG_IN_BLOCK;
    use.is.instruction = instruction;
    use.is.step = ck_lesser(step, CK_LAST_STEP);
    return use;
}

CK_INLINE bool ck_may_race(ck_use a, ck_use b) {
    if ((a.is.bytes & b.is.bytes) == 0 || !(a.is.stores | b.is.stores)) {
        return false;
    }
    const unsigned both = ck_mode_of(a) & ck_mode_of(b);
    const bool are_strong = a.is.strength != 0 && b.is.strength != 0;
    return !are_strong || (!(both & CK_STRONG_ON_GPU) && ck_distance_of(a, b) == CK_TWO_BLOCKS);
}

CK_INLINE bool ck_is_plain_store(ck_use use) {
    return use.is.stores && use.is.strength == 0;
}

CK_INLINE bool ck_store_the_same(ck_use a, ck_use b) {
    return ck_is_plain_store(a) && ck_is_plain_store(b) && a.is.bytes == b.is.bytes &&
           a.is.value == b.is.value;
}

// Threads may each store the same value, and read it back.
CK_INLINE bool ck_changes_nothing(ck_cell *cell, ck_warp *warps, ck_use earlier, ck_use later) {
    if (earlier.is.stores && later.is.stores) {
        return ck_store_the_same(earlier, later);
    }
    const ck_use store = later.is.stores ? later : earlier;
    int alike = later.is.stores;
    for (int i = 0; i < CK_CELL_SLOTS; i++) {
        ck_use other;
        other.word = CK_FRESH(cell->slots[i].word);
        if (other.is.stores && other.word != later.word && (other.is.bytes & store.is.bytes)) {
            alike += ck_store_the_same(other, store) ? 1 : -CK_CELL_SLOTS;
        }
    }
    return alike >= 2 && (later.is.stores || ck_own_lane(warps)->last_store != 0);
}

// One access's visit to one cell.
typedef struct {
    ck_word launch;
    ck_warp *warps;
    ck_cell *cell;
    ck_word address; // of the word, with CK_IN_SHARED for shared memory
    ck_use use;
} ck_visit;

#define CK_IN_SHARED (1ULL << 63)

CK_OUTLINE void ck_tell_of_race(const ck_visit *visit, ck_kernel_fault_kind what, ck_use earlier) {
    const unsigned own = visit->use.is.instruction;
    const unsigned other = what == CK_ORDER_NEEDS_FENCE ? own : earlier.is.instruction;
    const unsigned pair = (own + other) << CK_INSTRUCTION_BITS | ck_lesser(own, other);
    if (!ck_is_news(visit->launch, what, pair * 4 + ck_distance_of(earlier, visit->use))) {
        return;
    }
    const ck_moment then = ck_moment_of(earlier);
    const ck_kernel_fault fault = {
        what,
        visit->address >= CK_IN_SHARED,
        visit->address % CK_IN_SHARED + __builtin_ctz(earlier.is.bytes & visit->use.is.bytes),
        ck_own_party(ck_pc_of(visit->launch, own), ck_mode_of(visit->use)),
        {ck_pc_of(visit->launch, earlier.is.instruction), then.block, (unsigned short)then.thread,
         (unsigned short)ck_mode_of(earlier)},
    };
    ck_send_fault(visit->launch, &fault);
}

// For two accesses that may race, and that no sync orders.
CK_OUTLINE void ck_judge_conflict(const ck_visit *visit, ck_use earlier) {
    ck_kernel_fault_kind what = CK_RACE;
    if (ck_flags_may_order(visit->launch, visit->warps, ck_moment_of(earlier))) {
        what = CK_ORDER_NEEDS_FENCE;
        if (ck_distance_of(earlier, visit->use) != CK_TWO_BLOCKS || !ck_is_plain_store(earlier)) {
            return;
        }
    } else if (ck_changes_nothing(visit->cell, visit->warps, earlier, visit->use)) {
        what = CK_RACE_OF_SAME_VALUE;
    }
    ck_tell_of_race(visit, what, earlier);
}

// Whatever races with `earlier` from now on would race with `later` too, if that follows it.
CK_INLINE bool ck_stands_for(ck_use later, ck_use earlier) {
    return (earlier.is.bytes & ~later.is.bytes) == 0 &&
           (ck_is_plain_store(later) || ck_mode_of(later) == ck_mode_of(earlier));
}

// What an access has seen in its cell.
typedef struct {
    ck_cell cell;
    unsigned conflicts; // a bit for each slot that may race with it, and that no sync orders
    int slot;           // that it should take
} ck_survey;

// Of accesses that are alike and unordered, the two farthest apart are enough: whatever follows
// both of them follows the rest.
CK_OUTLINE void ck_survey_cell(const ck_visit *visit, ck_survey *survey) {
    enum {
        UNORDERED,
        ORDERED,
        FREE,
        NEAREST,
        NEEDLESS
    };
    const ck_use use = visit->use;
    int best = use.is.stores ? UNORDERED - 1 : UNORDERED;
    bool is_needed = true;
    ck_use peer = {.word = 0};
    int slot = CK_NO_SLOT;
    unsigned conflicts = 0;
    for (int i = 0; i < CK_CELL_SLOTS; i++) {
        const ck_use other = survey->cell.slots[i];
        int worth = FREE;
        if (other.word == use.word) {
            is_needed = false;
        } else if (other.word != 0 &&
                   ck_syncs_order(visit->launch, visit->warps, ck_moment_of(other))) {
            worth = ck_stands_for(use, other) ? NEEDLESS : ORDERED;
        } else if (other.word != 0) {
            conflicts |= ck_may_race(other, use) << i;
            const bool is_alike =
                other.is.bytes == use.is.bytes && ck_mode_of(other) == ck_mode_of(use);
            worth = is_alike && peer.word != 0 ? NEAREST : UNORDERED;
            is_needed &=
                worth != NEAREST || ck_distance_of(peer, use) > ck_distance_of(peer, other);
            peer = is_alike && peer.word == 0 ? other : peer;
        }
        slot = worth > best ? i : slot;
        best = worth > best ? worth : best;
    }
    survey->conflicts = conflicts;
    survey->slot = is_needed ? slot : CK_NO_SLOT;
}

// Two threads may take different slots at once. Then one finds the other as it looks again.
CK_OUTLINE void ck_visit_used_cell(const ck_visit *visit) {
    ck_survey survey;
    ck_use *slots = survey.cell.slots;
    bool is_stored = false;
    for (int tries = 0; tries < CK_SWAPS_TRIED; tries++) {
        ck_load_pair(&slots[0].word, &visit->cell->slots[0].word);
        ck_load_pair(&slots[2].word, &visit->cell->slots[2].word);
        if (slots[0].word == visit->use.word &&
            (slots[1].word | slots[2].word | slots[3].word) == 0) {
            return;
        }
        ck_survey_cell(visit, &survey);
        for (unsigned left = survey.conflicts; left != 0; left &= left - 1) {
            ck_judge_conflict(visit, slots[__builtin_ctz(left)]);
        }
        if (survey.slot == CK_NO_SLOT || is_stored) {
            return;
        }
        const ck_word old = slots[survey.slot].word;
        is_stored = ck_swap_if(&visit->cell->slots[survey.slot].word, old, visit->use.word) == old;
    }
}

// The first slot is the first to be taken.
CK_INLINE void ck_visit_cell(const ck_visit *visit) {
    ck_word *first = &visit->cell->slots[0].word;
    if (*first != 0 || ck_swap_if(first, 0, visit->use.word) != 0) {
        ck_visit_used_cell(visit);
    }
}

#endif
