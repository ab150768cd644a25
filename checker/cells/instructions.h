// Gives each instruction of a kernel a short number, and keeps the ends of what it touches.
#ifndef CK_CELLS_INSTRUCTIONS_H
#define CK_CELLS_INSTRUCTIONS_H

#include "checker/cells/arena.h"

enum {
    CK_INSTRUCTION_BITS = 11,
    CK_INSTRUCTION_NUMBERS = 1 << CK_INSTRUCTION_BITS,
};

CK_INLINE ck_instruction *ck_instruction_at(ck_word launch, unsigned number) {
    return (ck_instruction *)ck_state_at(launch, CK_INSTRUCTION_SPACE,
                                         number * sizeof(ck_instruction));
}

CK_OUTLINE ck_word ck_pc_of(ck_word launch, unsigned number) {
    ck_instruction *entry = number != 0 ? ck_instruction_at(launch, number) : 0;
    return entry != 0 ? CK_FRESH(entry->pc) : 0;
}

CK_INLINE void ck_widen(ck_word *end, ck_word least) {
    if (*end < least && CK_FRESH(*end) < least) {
        ck_atomic_wide_max(end, least);
    }
}

// 0 if there is no room. With no `bytes`, the instruction touches no global memory this time.
CK_OUTLINE unsigned ck_see_instruction(ck_word launch, ck_word pc, unsigned mode, ck_word address,
                                      unsigned bytes) {
    const unsigned first = ck_mix(pc) >> (32 - CK_INSTRUCTION_BITS);
    for (unsigned tries = 0; tries < CK_CHUNKS_TRIED; tries++) {
        const unsigned number = (first + tries * tries) % (CK_INSTRUCTION_NUMBERS - 1) + 1;
        ck_instruction *entry = ck_instruction_at(launch, number);
        if (entry == 0 || !ck_finds_or_takes(&entry->pc, pc)) {
            continue;
        }
        if (bytes > 0 && entry->owner == 0) {
            entry->mode = mode;
            entry->owner = ck_owner_of(launch);
        }
        if (bytes > 0) {
            ck_widen(&entry->not_low, ~address);
            ck_widen(&entry->high, address + bytes - 1);
        }
        return number;
    }
    return 0;
}

#endif
