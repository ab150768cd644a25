// Finds the memory in which a kernel's state is kept.
#ifndef CK_CELLS_ARENA_H
#define CK_CELLS_ARENA_H

#include "checker/cells/platform.h"
#include "checker/ledger/ledger.h"

CK_INLINE unsigned ck_mix(ck_word number) {
    return (unsigned)(number * 0x9e3779b97f4a7c15ULL >> 32);
}

// A stale 0 in a cache costs only the swap.
CK_INLINE bool ck_finds_or_takes(ck_word *key_there, ck_word key) {
    ck_word owner = *key_there;
    if (owner == 0) {
        owner = ck_swap_if(key_there, 0, key);
    }
    return owner == 0 || owner == key;
}

// The byte at `offset` in this kernel's `space`, or NULL if there is no room. What a kernel needs
// to report anything has slots of its own.
CK_OUTLINE void *ck_state_at(ck_word launch, ck_space space, ck_word offset) {
    const ck_arena arena = ck_arena_of(launch);
    const ck_word key = (ck_word)ck_own_grid() << CK_GRID_SHIFT | (ck_word)space << CK_SPACE_SHIFT |
                        offset >> CK_CHUNK_BITS;
    const unsigned reserved = arena.slots / CK_RESERVED_SHARE + 1;
    const unsigned first = space == CK_KERNEL_SPACE ? 0 : reserved;
    const unsigned count = space == CK_KERNEL_SPACE ? reserved : arena.slots - reserved;
    unsigned hash = ck_mix(key);
    for (int tries = 0; tries < CK_CHUNKS_TRIED; tries++) {
        const ck_word slot = first + ((ck_word)hash * count >> 32);
        if (ck_finds_or_takes(&arena.keys[slot], key)) {
            return arena.chunks + slot * CK_CHUNK_BYTES + offset % CK_CHUNK_BYTES;
        }
        hash = ck_mix(hash + key);
    }
    ck_admit_gap(launch);
    return 0;
}

// Most calls change nothing, and atomics on one address take turns. These return whether they did.
CK_INLINE bool ck_raise(unsigned *number, unsigned least) {
    const bool changes = CK_FRESH(*number) < least;
    if (changes) {
        ck_atomic_max(number, least);
    }
    return changes;
}

CK_INLINE bool ck_add_bits(unsigned *number, unsigned bits) {
    const bool changes = (CK_FRESH(*number) & bits) != bits;
    if (changes) {
        ck_atomic_or(number, bits);
    }
    return changes;
}

CK_INLINE unsigned ck_lesser(unsigned a, unsigned b) {
    return a < b ? a : b;
}

#endif
