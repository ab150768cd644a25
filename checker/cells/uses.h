// An access as a cell keeps it, and what can be said of two of them.
#ifndef CK_CELLS_USES_H
#define CK_CELLS_USES_H

#include "checker/cells/barriers.h"

enum {
    CK_DETAIL_BITS = 7,
    CK_VALUE_HASHES = 109, // a prime, which leaves room for the modes
};

// All zeros in a free slot. Counts that don't fit stay at their greatest value, which orders the
// access before all that its thread's block or warp does after one more sync.
typedef union {
    struct {
        unsigned who; // the thread's number in the grid, with its count of barriers above it
        unsigned bytes : CK_WORD_BYTES;   // of its first word
        unsigned width_bits : 2;          // the logarithm of its number of words
        unsigned detail : CK_DETAIL_BITS; // its mode, or CK_MODES plus a plain store's hash
        unsigned instruction : CK_INSTRUCTION_BITS;
        unsigned step : CK_STEP_BITS;
    } is;
    struct {
        unsigned who;
        unsigned what;
    } halves;
    ck_word word;
} ck_use;

typedef enum {
    CK_ONE_WARP,
    CK_ONE_BLOCK,
    CK_TWO_BLOCKS,
} ck_distance;

// A use travels as a word, or as `what` alone, and is taken apart anew wherever it is needed.
CK_INLINE ck_use ck_use_from(ck_word word) {
    CK_ANEW(word);
    const ck_use use = {.word = word};
    return use;
}

CK_INLINE ck_use ck_use_without_thread(unsigned what) {
    CK_HALF_ANEW(what);
    const ck_use use = {.halves = {0, what}};
    return use;
}

// Numbers that are close together get different hashes.
CK_INLINE unsigned ck_value_hash(const void *value, unsigned size) {
    if (size < CK_WORD_BYTES) {
        const unsigned char *bytes = (const unsigned char *)value;
        return (bytes[0] | bytes[size - 1] << 8) % CK_VALUE_HASHES;
    }
    unsigned hash = 0;
    for (unsigned word = 0; word < size / CK_WORD_BYTES; word++) {
        hash = (7 * hash + ((const unsigned *)value)[word] % CK_VALUE_HASHES) % CK_VALUE_HASHES;
    }
    return hash;
}

// The half of a use that doesn't depend on its thread, for an aligned access of up to 32 bytes.
// `value` is that of a plain store. An asynchronous copy may have any size, and counts in part.
CK_INLINE unsigned ck_what(unsigned instruction, ck_word address, unsigned bytes, unsigned mode,
                           const void *value) {
    const unsigned size_bits = 31 - __builtin_clz(bytes);
    const unsigned size = 1U << size_bits;
    ck_use use = {.word = 0};
    use.is.bytes = ((1U << ck_lesser(size, CK_WORD_BYTES)) - 1) << address % CK_WORD_BYTES;
    use.is.width_bits = size > CK_WORD_BYTES ? size_bits - 2 : 0;
    use.is.detail = mode;
    if (mode == CK_STORES) {
        use.is.detail = CK_MODES + (value != 0 ? ck_value_hash(value, size) : 0);
    }
    use.is.instruction = instruction;
    return use.halves.what;
}

CK_INLINE bool ck_is_plain_store(ck_use use) {
    return use.is.detail >= CK_MODES;
}

CK_INLINE unsigned ck_mode_of(ck_use use) {
    return ck_is_plain_store(use) ? CK_STORES : use.is.detail;
}

CK_INLINE bool ck_stores(ck_use use) {
    return (ck_mode_of(use) & CK_STORES) != 0;
}

// In words.
CK_INLINE unsigned ck_width_of(ck_use use) {
    return 1U << use.is.width_bits;
}

CK_INLINE unsigned ck_size_of(ck_use use) {
    return (unsigned)__builtin_popcount(use.is.bytes) << use.is.width_bits;
}

CK_INLINE unsigned ck_bits_of_bytes(ck_word address, unsigned bytes) {
    return ~0U >> (32 - bytes) << address % 32;
}

// A bit for each byte, from the start of its first word.
CK_INLINE unsigned ck_bytes_of(ck_use use) {
    return use.is.width_bits == 0 ? use.is.bytes : ck_bits_of_bytes(0, ck_size_of(use));
}

CK_INLINE unsigned ck_thread_mask(void) {
    return (1U << ck_thread_bits()) - 1;
}

CK_INLINE ck_moment ck_moment_of(ck_use use) {
    const unsigned thread = use.is.who & ck_thread_mask();
    const ck_moment then = {thread >> ck_block_shift(), thread & ((1U << ck_block_shift()) - 1),
                            use.is.who >> ck_thread_bits(), use.is.step};
    return then;
}

CK_INLINE ck_distance ck_distance_of(ck_use a, ck_use b) {
    const unsigned apart = (a.is.who ^ b.is.who) & ck_thread_mask();
    if (apart < CK_LANES) {
        return CK_ONE_WARP;
    }
    return apart >> ck_block_shift() == 0 ? CK_ONE_BLOCK : CK_TWO_BLOCKS;
}

// Completes the use that this thread of `warp` is making, and returns its word.
CK_OUTLINE ck_word ck_make_use(ck_word launch, ck_warp *warp, unsigned what) {
    ck_use use = ck_use_without_thread(what);
    ck_lane *lane = &warp->lanes[ck_own_thread() % CK_LANES];
    if (ck_stores(use)) {
        CK_FRESH(lane->last_store) = (unsigned short)use.is.instruction;
    }
    const unsigned last_barrier = ~0U >> ck_thread_bits();
    const unsigned step = CK_FRESH(warp->step);
    if (lane->barriers >= last_barrier || step > CK_LAST_STEP) {
        ck_admit_gap(launch);
    }
    const unsigned thread = ck_own_thread() & (ck_lanes_are_one(launch) ? -CK_LANES : ~0U);
    const unsigned in_grid = ((unsigned)ck_own_block() << ck_block_shift()) + thread;
    use.is.who = ck_lesser(lane->barriers, last_barrier) << ck_thread_bits() | in_grid;
    use.is.step = ck_lesser(step, CK_LAST_STEP);
    return use.word;
}

CK_INLINE bool ck_warp_syncs_order(ck_warp *warp, ck_use own, ck_use earlier) {
    CK_ANEW(warp);
    if (CK_FRESH(warp->synced_at) > earlier.is.step) {
        return true;
    }
    return (warp->lanes[own.is.who % CK_LANES].partners >> earlier.is.who % CK_LANES & 1) != 0 &&
           CK_FRESH(warp->partly_synced_at) > earlier.is.step;
}

// Whether syncs order `earlier` before `own`, which this thread of `warp` is making. Once its count
// of barriers doesn't fit, any number of them may lie between the two.
CK_INLINE bool ck_follows(ck_warp *warp, ck_use own, ck_use earlier) {
    const ck_distance distance = ck_distance_of(own, earlier);
    if (distance == CK_TWO_BLOCKS) {
        return false;
    }
    const unsigned barriers = own.is.who | ck_thread_mask();
    if (((own.is.who ^ earlier.is.who) & ck_thread_mask()) == 0 ||
        barriers > (earlier.is.who | ck_thread_mask()) || barriers == ~0U) {
        return true;
    }
    const bool may_have_synced = own.is.step > earlier.is.step || own.is.step == CK_LAST_STEP;
    return distance == CK_ONE_WARP && may_have_synced && ck_warp_syncs_order(warp, own, earlier);
}

// If they share a byte, and nothing orders them.
CK_INLINE bool ck_may_race(ck_use a, ck_use b) {
    const unsigned modes[] = {ck_mode_of(a), ck_mode_of(b)};
    if (((modes[0] | modes[1]) & CK_STORES) == 0) {
        return false;
    }
    const bool are_strong = (modes[0] & CK_STRONG) && (modes[1] & CK_STRONG);
    return !are_strong ||
           (!(modes[0] & modes[1] & CK_STRONG_ON_GPU) && ck_distance_of(a, b) == CK_TWO_BLOCKS);
}

// The rest are for two uses that start in one word.
CK_INLINE bool ck_overlap(ck_use a, ck_use b) {
    return (a.is.bytes & b.is.bytes) != 0;
}

CK_INLINE bool ck_are_alike(ck_use a, ck_use b) {
    return a.is.bytes == b.is.bytes && a.is.width_bits == b.is.width_bits &&
           ck_mode_of(a) == ck_mode_of(b);
}

CK_INLINE bool ck_store_the_same(ck_use a, ck_use b) {
    return ck_is_plain_store(a) && ck_are_alike(a, b) && a.is.detail == b.is.detail;
}

// Whatever races with `earlier` from now on would race with `later` too, if that follows it.
CK_INLINE bool ck_stands_for(ck_use later, ck_use earlier) {
    return (earlier.is.bytes & ~later.is.bytes) == 0 &&
           earlier.is.width_bits <= later.is.width_bits &&
           (ck_is_plain_store(later) || later.is.detail == earlier.is.detail);
}

#endif
