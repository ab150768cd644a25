// What a patched kernel calls for each access to global memory. It needs no CUDA header.
#include "checker/sources/footprint/shadow.h"

#define DEVICE __attribute__((device))
#define GLOBAL __attribute__((address_space(1)))
#define CALLBACK extern "C" DEVICE __attribute__((noinline, used)) int

// Sanitizer_DeviceMemoryFlags.
enum {
    READS = 1,
    WRITES = 2,
    PREFETCHES = 8,
};

// Returns the page's slot, or CK_NO_SLOT. Slots are freed meanwhile, so a page may get two. The
// collector then reports both.
static DEVICE __attribute__((always_inline)) unsigned slot_for(GLOBAL ck_shadow *shadow, ck_word key,
                                                               unsigned slot_bits) {
    const unsigned hash = ((unsigned)key + (unsigned)(key >> 32) * 40503U) * 2654435769U;
    const unsigned first = hash >> (32 - slot_bits);
    unsigned slot = first;
#pragma unroll 1
    do {
        ck_word owner = shadow->keys[slot];
        if (owner == 0) {
            owner = __sync_val_compare_and_swap(&shadow->keys[slot], 0, key);
        }
        if (owner == 0) {
            __atomic_fetch_add(&shadow->launches[key >> CK_LAUNCH_SHIFT].pages, 1, __ATOMIC_RELAXED);
        }
        if (owner == 0 || owner == key) {
            return slot;
        }
        slot = slot / CK_SLOTS_TRIED * CK_SLOTS_TRIED + (slot + 1) % CK_SLOTS_TRIED;
    } while (slot != first);
    shadow->launches[key >> CK_LAUNCH_SHIFT].overflowed = 1;
    return CK_NO_SLOT;
}

// The bytes must lie within one word of the bitmap, as those of an aligned access do.
static DEVICE __attribute__((always_inline)) void mark(ck_word launch_data, ck_word address,
                                                       unsigned bytes, ck_word mode) {
    const ck_word below_launch = (1ULL << CK_LAUNCH_SHIFT) - 1;
    GLOBAL ck_shadow *shadow = (GLOBAL ck_shadow *)(launch_data & below_launch & ~CK_SLOT_BITS_MASK);
    const ck_word key =
        (launch_data & ~below_launch) | mode << CK_MODE_SHIFT | address >> CK_PAGE_BITS;
    const unsigned offset = (unsigned)address % (1 << CK_PAGE_BITS);
    const unsigned slot = slot_for(shadow, key, launch_data & CK_SLOT_BITS_MASK);
    if (slot == CK_NO_SLOT) {
        return;
    }
    GLOBAL unsigned char *byte = (GLOBAL unsigned char *)(shadow + 1) + slot * CK_PAGE_WORDS * 4 + offset / 8;
    GLOBAL unsigned *word = (GLOBAL unsigned *)((ck_word)byte & ~3ULL);
    const unsigned bits = ~0U >> (32 - bytes) << offset % 32;
#if VARIANT == 1
    const bool look = bytes < 8;
#elif VARIANT == 2
    const bool look = mode != CK_SHADOW_WRITE;
#elif VARIANT == 3
    const bool look = true;
#elif VARIANT == 4
    int same; 
    asm volatile("{ .reg .pred p; .reg .b32 m, r; activemask.b32 m; match.all.sync.b32 r|p, %1, m; selp.b32 %0, 1, 0, p; }" : "=r"(same) : "r"(offset));
    const bool look = bytes < 8 || same;
#else
    const bool look = mode != CK_SHADOW_WRITE;
#endif
    if (look && (*word & bits) == bits) {
        return;
    }
#if VARIANT != 0
    if (bytes == 8) {
        *byte = 0xff;
    } else if (bytes == 16) {
        *(GLOBAL unsigned short *)byte = 0xffff;
    } else
#endif
    {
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
