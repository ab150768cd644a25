// The rule for races. Two accesses race if they share a byte, one stores, they are not both strong
// enough for the distance between their threads, and nothing orders them.
//
// Accesses of one width meet in one cell. A chunk's key has a bit for each width that has been used
// there, and only where there are several does an access look at the cells around its own.
#ifndef CK_CELLS_RACES_H
#define CK_CELLS_RACES_H

#include "checker/cells/cells.h"

// Threads may each store the same value, and read it back. `cell` is that of the store.
CK_INLINE bool ck_changes_nothing(ck_cell *cell, ck_warp *warps, ck_use earlier, ck_use later) {
    if (ck_stores(earlier) && ck_stores(later)) {
        return ck_store_the_same(earlier, later);
    }
    const ck_use store = ck_stores(later) ? later : earlier;
    int alike = ck_stores(later);
    for (int i = 0; i < CK_CELL_SLOTS; i++) {
        const ck_use other = ck_use_in(cell, i);
        if (ck_stores(other) && other.word != later.word && ck_overlap(other, store)) {
            alike += ck_store_the_same(other, store) ? 1 : -CK_CELL_SLOTS;
        }
    }
    return alike >= 2 && (ck_stores(later) || ck_own_lane(warps)->last_store != 0);
}

// A use has one hash for all its words. A loop's vectors and its remainder may store the same.
CK_INLINE bool ck_values_are_hidden(ck_use a, ck_use b) {
    return ck_is_plain_store(a) && ck_is_plain_store(b) && a.is.width_bits != b.is.width_bits &&
           ck_lesser(ck_size_of(a), ck_size_of(b)) >= CK_WORD_BYTES;
}

// `byte` is the first that the two share, counted in the chunk of `cell`.
CK_OUTLINE void ck_tell_of_race(ck_word launch, ck_kernel_fault_kind what, ck_cell *cell,
                                unsigned byte, ck_use own, ck_use earlier) {
    const unsigned later = own.is.instruction;
    const unsigned other = what == CK_ORDER_NEEDS_FENCE ? later : earlier.is.instruction;
    const unsigned pair = (later + other) << CK_INSTRUCTION_BITS | ck_lesser(later, other);
    if (!ck_is_news(launch, what, pair * 4 + ck_distance_of(earlier, own))) {
        return;
    }
    const ck_word key = ck_key_at(launch, cell);
    const bool is_shared = ck_space_of(key) == CK_SHARED_SPACE;
    const ck_moment then = ck_moment_of(earlier);
    const ck_kernel_fault fault = {
        what,
        is_shared,
        ck_number_in(key) * CK_CHUNK_REACH + byte - (is_shared ? ck_in_all_shared(0) : 0),
        ck_own_party(ck_pc_of(launch, later), ck_mode_of(own)),
        {ck_pc_of(launch, earlier.is.instruction), then.block, (unsigned short)then.thread,
         (unsigned short)ck_mode_of(earlier)},
    };
    ck_send_fault(launch, &fault);
}

// For two accesses that may race, and that no sync orders. `cell` is that of one that stores.
CK_OUTLINE void ck_judge_conflict(ck_word launch, ck_cell *cell, unsigned byte, ck_use own,
                                  ck_use earlier) {
    ck_warp *warps = ck_warps_of(launch, ck_own_block());
    ck_kernel_fault_kind what = CK_RACE;
    if (ck_flags_may_order(launch, warps, ck_moment_of(earlier))) {
        what = CK_ORDER_NEEDS_FENCE;
        if (ck_distance_of(earlier, own) != CK_TWO_BLOCKS || !ck_is_plain_store(earlier)) {
            return;
        }
    } else if (ck_values_are_hidden(earlier, own)) {
        what = CK_RACE_OF_TWO_WIDTHS;
    } else if (ck_changes_nothing(cell, warps, earlier, own)) {
        what = CK_RACE_OF_SAME_VALUE;
    }
    ck_tell_of_race(launch, what, cell, byte, own, earlier);
}

// In words, and with a bit for each of those that have been used in the cell's chunk.
CK_INLINE unsigned ck_widths_around(ck_word launch, ck_cell *cell) {
    return (unsigned)ck_key_at(launch, cell) % (1 << CK_TAG_BITS);
}

// Goes through the cells in which an access of those widths could have started, to share a byte
// with this one. It either judges each conflict, or tells if there is one outside its own cell.
CK_INLINE bool ck_look_around(ck_word launch, ck_warp *warp, ck_cell *cell, ck_use use,
                              unsigned widths, bool judges) {
    const unsigned widest = 1U << (31 - __builtin_clz(widths));
    const unsigned own = ck_word_of(cell);
    const unsigned own_bytes = ck_bytes_of(use) << own * CK_WORD_BYTES % 32;
    for (unsigned word = own & -widest; word < own + ck_width_of(use); word++) {
        ck_cell *near = ck_cell_in(ck_chunk_around(cell), word);
        for (int i = 0; i < CK_CELL_SLOTS && (judges || word != own); i++) {
            use = ck_use_from(use.word);
            const ck_use other = ck_use_in(near, i);
            if (other.word == 0) {
                break;
            }
            const unsigned common = ck_bytes_of(other) << word * CK_WORD_BYTES % 32 & own_bytes;
            if (common == 0 || !ck_may_race(other, use) || ck_follows(warp, use, other)) {
                continue;
            }
            if (!judges) {
                return true;
            }
            const unsigned byte = own * CK_WORD_BYTES / 32 * 32 + __builtin_ctz(common);
            ck_judge_conflict(launch, ck_stores(use) ? cell : near, byte, use, other);
        }
    }
    return false;
}

CK_OUTLINE void ck_judge_all_around(ck_word launch, ck_warp *warp, ck_cell *cell, ck_word word) {
    ck_look_around(launch, warp, cell, ck_use_from(word), ck_widths_around(launch, cell), true);
}

// Entering may push out a use that conflicts, and others may come meanwhile.
CK_OUTLINE void ck_visit_with_conflicts(ck_word launch, ck_warp *warp, ck_cell *cell,
                                        ck_word word) {
    ck_judge_all_around(launch, warp, cell, word);
    ck_enter(warp, cell, word, false);
    ck_judge_all_around(launch, warp, cell, word);
}

CK_OUTLINE bool ck_has_conflict_around(ck_warp *warp, ck_cell *cell, ck_word word,
                                       unsigned widths) {
    return ck_look_around(0, warp, cell, ck_use_from(word), widths, false);
}

// Each access enters before it looks around, so of two that come at once, one finds the other.
CK_INLINE void ck_visit_cell(ck_word launch, ck_warp *warp, ck_cell *cell, ck_word use) {
    if (ck_is_widely_read(cell, ck_use_from(use))) {
        return;
    }
    bool has_conflict = !ck_enters_first(cell, use) && !ck_enter(warp, cell, use, true);
    const unsigned widths = ck_widths_around(launch, cell);
    if (!has_conflict && widths != ck_width_of(ck_use_from(use))) {
        has_conflict = ck_has_conflict_around(warp, cell, use, widths);
    }
    if (has_conflict) {
        ck_visit_with_conflicts(launch, warp, cell, use);
    }
}

#endif
