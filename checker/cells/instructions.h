// Gives each instruction of a kernel a short number, keeps the ends of what it touches, and counts
// its accesses. Every access of a launch that is looked into comes here, so this must be quick.
#ifndef CK_CELLS_INSTRUCTIONS_H
#define CK_CELLS_INSTRUCTIONS_H

#include "checker/cells/arena.h"

// As a count of accesses, this says that no more are checked.
#define CK_SPENT (1U << 31)

CK_INLINE ck_word ck_pc_of(ck_word launch, unsigned number) {
    return CK_FRESH(ck_instruction_at(launch, number)->key) % (1ULL << CK_MODE_IN_KEY);
}

CK_INLINE ck_word ck_key_of_instruction(ck_word pc, unsigned mode) {
    return (ck_word)ck_own_grid() << CK_GRID_IN_KEY | (ck_word)mode << CK_MODE_IN_KEY | pc;
}

CK_INLINE unsigned ck_first_number(unsigned pc) {
    CK_HALF_ANEW(pc);
    return pc * CK_GOLDEN >> (32 - CK_INSTRUCTION_BITS);
}

// 0 if there is no room. That entry stands for all such instructions, and has no key.
CK_INLINE unsigned ck_number_of(ck_word launch, ck_word pc, unsigned mode) {
    const ck_word key = ck_key_of_instruction(pc, mode);
    unsigned number = ck_first_number((unsigned)pc);
    for (unsigned tries = 1; tries <= CK_CHUNKS_TRIED; tries++) {
        ck_word *key_there = &ck_instruction_at(launch, number)->key;
        if (number != 0 && ck_owner_after_taking(key_there, key) == key) {
            return number;
        }
        number = (number + tries) % CK_INSTRUCTION_NUMBERS;
    }
    return 0;
}

// The last lane is the likeliest to go farthest, and the others then needn't queue up.
CK_INLINE void ck_widen(ck_word *end, ck_word least) {
    if (*end < least && ck_is_last_lane() && CK_FRESH(*end) < least) {
        ck_atomic_wide_max(end, least);
    }
    if (*end < least && CK_FRESH(*end) < least) {
        ck_atomic_wide_max(end, least);
    }
}

CK_INLINE void ck_see_reach(ck_word launch, unsigned number, ck_word address, unsigned bytes) {
    ck_instruction *entry = ck_instruction_at(launch, number);
    if (entry->owner == 0) {
        entry->owner = ck_owner_of(launch);
    }
    ck_widen(&entry->not_low, ~address);
    ck_widen(&entry->high, address + bytes - 1);
}

CK_INLINE bool ck_is_spent(ck_word launch, unsigned number) {
    return ck_instruction_at(launch, number)->accesses >= CK_SPENT;
}

// Whether the instruction has its first number, and is spent. No kernel's code is so large that the
// lower half of a pc wouldn't tell.
CK_INLINE bool ck_is_spent_at_first(ck_word launch, unsigned pc) {
    const ck_instruction *entry = ck_instruction_at(launch, ck_first_number(pc));
    ck_word differences = entry->key ^ ck_key_of_instruction(pc, 0);
    differences &= ~0ULL << CK_GRID_IN_KEY | ~0U;
    return (differences | (~entry->accesses & CK_SPENT)) == 0;
}

// A fault that is in an instruction shows in its first accesses, unless it depends on the data.
// Returns whether this is still one of those. An old count from a cache only lets more through.
CK_INLINE bool ck_count_access(ck_word launch, unsigned number) {
    unsigned *accesses = &ck_instruction_at(launch, number)->accesses;
    if (ck_is_thorough(launch)) {
        return true;
    }
    const bool is_early = *accesses < CK_ACCESSES_OF_AN_INSTRUCTION;
    if (is_early) {
        ck_add_lanes(accesses);
    }
    return is_early;
}

#endif
