// Finds the memory in which a kernel's state is kept.
#ifndef CK_CELLS_ARENA_H
#define CK_CELLS_ARENA_H

#include "checker/cells/platform.h"
#include "checker/ledger/ledger.h"

CK_INLINE unsigned ck_mix(ck_word number) {
    return (unsigned)(number * 0x9e3779b97f4a7c15ULL >> 32);
}

// Returns the key that is there now. A stale 0 in a cache costs only the swap.
CK_INLINE ck_word ck_owner_after_taking(ck_word *key_there, ck_word key) {
    ck_word owner = *key_there;
    if (owner == 0) {
        owner = ck_swap_if(key_there, 0, key);
    }
    return owner == 0 ? key : owner;
}

CK_INLINE ck_bucket *ck_bucket_for(ck_arena arena, unsigned hash) {
    CK_ANEW(arena.buckets);
    return &arena.buckets[(ck_word)hash * arena.count >> 32];
}

// What a kernel needs to report anything has buckets of its own.
CK_INLINE ck_arena ck_arena_for(ck_word launch, ck_space space) {
    ck_arena arena = ck_arena_of(launch);
    const unsigned reserved = arena.count / CK_RESERVED_SHARE + 1;
    arena.buckets += space == CK_KERNEL_SPACE ? 0 : reserved;
    arena.count = space == CK_KERNEL_SPACE ? reserved : arena.count - reserved;
    return arena;
}

// The byte at `offset` in this kernel's `space`, or NULL if there is no room. Its chunk gets these
// tags, beside those that it has. A search in vain is long, so it is remembered.
CK_INLINE void *ck_find_state(ck_word launch, ck_space space, ck_word offset, unsigned tags) {
    const ck_arena arena = ck_arena_for(launch, space);
    ck_word key = (ck_word)ck_own_grid() << CK_GRID_SHIFT | (ck_word)space << CK_SPACE_SHIFT |
                  offset / CK_CHUNK_BYTES << CK_TAG_BITS | tags;
    unsigned hash = ck_mix(key >> CK_TAG_BITS);
    if (ck_bucket_for(arena, hash)->refused == key) {
        return 0;
    }
    // The tries are counted above the offset.
    unsigned within = (unsigned)offset % CK_CHUNK_BYTES;
    for (; within < CK_CHUNKS_TRIED * CK_CHUNK_BYTES; within += CK_CHUNK_BYTES) {
        CK_ANEW(key);
        ck_bucket *bucket = ck_bucket_for(arena, hash);
        const ck_word differences = ck_owner_after_taking(&bucket->key, key) ^ key;
        if (differences >> CK_TAG_BITS == 0) {
            if ((differences & key) != 0) {
                ck_atomic_wide_or(&bucket->key, key);
            }
            return ck_chunk_of_bucket(bucket) + within % CK_CHUNK_BYTES;
        }
        hash = hash * CK_GOLDEN + 1;
    }
    CK_ANEW(key);
    ck_bucket_for(arena, ck_mix(key >> CK_TAG_BITS))->refused = key;
    return 0;
}

// The same, for what is not done at each access.
CK_OUTLINE void *ck_state_at(ck_word launch, ck_space space, ck_word offset) {
    void *state = ck_find_state(launch, space, offset, 0);
    if (state == 0) {
        ck_admit_gap(launch);
    }
    return state;
}

CK_INLINE char *ck_chunk_around(void *state) {
    return (char *)state - (ck_word)state % CK_CHUNK_BYTES;
}

// With the tags that the chunk has by now.
CK_INLINE ck_word ck_key_at(ck_word launch, void *state) {
    return CK_FRESH(ck_bucket_of_chunk(launch, (char *)state)->key);
}

CK_INLINE ck_space ck_space_of(ck_word key) {
    return (ck_space)(key % (1ULL << CK_GRID_SHIFT) >> CK_SPACE_SHIFT);
}

CK_INLINE ck_word ck_number_in(ck_word key) {
    return key % (1ULL << CK_SPACE_SHIFT) >> CK_TAG_BITS;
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
