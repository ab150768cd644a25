// What a patched kernel calls for each access to global memory. It needs no CUDA header.
#include "checker/sources/footprint/shadow.h"

#define INLINE static __attribute__((device, always_inline))
#define GLOBAL __attribute__((address_space(1)))
#define CALLBACK extern "C" __attribute__((device, noinline, used)) int

// Sanitizer_DeviceMemoryFlags.
enum {
    READS = 1,
    WRITES = 2,
    PREFETCHES = 8,
};

enum {
    PAGE_BYTES = 1 << CK_PAGE_BITS,
    SECOND_PLANE_SHIFT = 24,
    TRIES_SHIFT = 25,
};

constexpr ck_word BELOW_LAUNCH = (1ULL << CK_LAUNCH_SHIFT) - 1;

// Every register beyond the first 16 would be saved at each access, observed or not. So the search
// keeps little: the table is aligned, and follows from the address of any of its keys.
INLINE GLOBAL ck_shadow *table_of(GLOBAL ck_word *entry) {
    return (GLOBAL ck_shadow *)((ck_word)entry & ~(ck_word)(CK_TABLE_ALIGNMENT - 1));
}

INLINE GLOBAL ck_word *first_entry(ck_word launch_data, ck_word key) {
    const unsigned hash = ((unsigned)key + (unsigned)(key >> 32) * 40503U) * 2654435769U;
    const unsigned slot = hash >> (32 - (launch_data & CK_SLOT_BITS_MASK));
    return table_of((GLOBAL ck_word *)(launch_data & BELOW_LAUNCH))->keys + slot;
}

// Finds or takes a slot. Slots are freed meanwhile, so a page may get two, and the collector then
// reports both. The tries are counted in the top bits of `state`.
INLINE GLOBAL ck_word *search(GLOBAL ck_word *entry, ck_word key, unsigned &state) {
#pragma unroll 1
    while (true) {
        ck_word owner = *entry;
        if (owner == 0) {
            owner = __sync_val_compare_and_swap(entry, 0, key);
        }
        if (owner == key) {
            return entry;
        }
        state += 1 << TRIES_SHIFT;
        const unsigned tries = state >> TRIES_SHIFT;
        if (owner == 0 || tries == CK_SLOTS_TRIED) {
            GLOBAL ck_launch_state *launch = &table_of(entry)->launches[key >> CK_LAUNCH_SHIFT];
            __atomic_fetch_add(owner == 0 ? &launch->pages : &launch->overflows, 1,
                               __ATOMIC_RELAXED);
            return owner == 0 ? entry : nullptr;
        }
        entry = (GLOBAL ck_word *)((ck_word)entry ^ (tries ^ (tries - 1)) * sizeof *entry);
    }
}

// The bytes must lie within one word of the bitmap, as those of an aligned access do.
INLINE void mark(ck_word launch_data, ck_word address, unsigned size, unsigned given_mode) {
    ck_word key = (launch_data & ~BELOW_LAUNCH) |
                  (ck_word)(given_mode & CK_SHADOW_ATOMIC) << CK_MODE_SHIFT |
                  address >> CK_PAGE_BITS;
    unsigned state = (unsigned)address % PAGE_BYTES | size << CK_PAGE_BITS |
                     (given_mode != CK_SHADOW_READ) << SECOND_PLANE_SHIFT;
    GLOBAL ck_word *entry = first_entry(launch_data, key);
    asm(""
        : "+r"(state), "+l"(key), "+l"(entry)); // keeps the compiler from holding on to the parts
    entry = search(entry, key, state);
    if (entry == nullptr) {
        return;
    }
    const unsigned offset = state % PAGE_BYTES;
    const unsigned bytes = state % (1 << SECOND_PLANE_SHIFT) >> CK_PAGE_BITS;
    const unsigned slot = (unsigned)(ck_word)entry % CK_TABLE_ALIGNMENT / sizeof *entry;
    GLOBAL unsigned *word =
        (GLOBAL unsigned *)(table_of(entry) + 1) + slot * CK_SLOT_WORDS + offset / 32;
    const unsigned bits = ~0U >> (32 - bytes) << offset % 32;

    // All threads may use one number, and their stores would then queue up. Another block's write
    // counts only after a fence, which also makes its mark visible to a volatile load.
    if ((state >> SECOND_PLANE_SHIFT & 1) == 0) {
        if ((*word & bits) == bits) {
            return;
        }
        const unsigned written = ((volatile GLOBAL unsigned *)word)[CK_PAGE_WORDS] & bits;
        if (written != 0) {
            if (written != bits) {
                __atomic_fetch_or(word, bits ^ written, __ATOMIC_RELAXED);
            }
            return;
        }
    } else {
        word += CK_PAGE_WORDS;
        if ((key >> CK_MODE_SHIFT & CK_SHADOW_ATOMIC) != 0 && (*word & bits) == bits) {
            return;
        }
    }
    if (bytes == 8) {
        ((GLOBAL unsigned char *)word)[offset % 32 / 8] = 0xff;
    } else if (bytes == 16) {
        ((GLOBAL unsigned short *)word)[offset % 32 / 16] = 0xffff;
    } else {
        __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
    }
}

CALLBACK on_access(ck_word launch_data, ck_word, ck_word address, unsigned bytes, unsigned flags,
                   const void *) {
    const unsigned direction = flags & (READS | WRITES);
    if (launch_data != 0 && direction != 0 && (flags & PREFETCHES) == 0) {
        mark(launch_data, address, bytes, direction - 1);
    }
    return 0;
}

CALLBACK on_copy_to_shared(ck_word launch_data, ck_word, ck_word source, unsigned, unsigned bytes) {
    if (launch_data != 0 && source != 0 && bytes != 0) {
        mark(launch_data, source, bytes, CK_SHADOW_READ);
    }
    return 0;
}
