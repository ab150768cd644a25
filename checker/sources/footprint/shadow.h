// What the host and the device-side code share.
//
// A patched kernel sets one bit for each byte that it touches. The bits are kept by page, in a hash
// table that all launches of a context share. The collector runs behind the kernel, turns its pages
// into runs of bytes, and writes those to a ring in host memory.
//
// A read of bytes that the kernel has already written is left out. So the reads that remain take
// values from before the launch, unless a page has had two slots.
#ifndef CK_SOURCES_FOOTPRINT_SHADOW_H
#define CK_SOURCES_FOOTPRINT_SHADOW_H

typedef unsigned long long ck_word;

enum {
    CK_PAGE_BITS = 18,
    CK_PAGE_WORDS = (1 << CK_PAGE_BITS) / 32,
    CK_SLOT_WORDS = 2 * CK_PAGE_WORDS, // for reads, and then for writes or atomics
    CK_MOST_SLOT_BITS = 16,
    CK_SLOTS_TRIED = 64,                         // for one page
    CK_TABLE_ALIGNMENT = 8 << CK_MOST_SLOT_BITS, // the size of its keys
    CK_LAUNCHES = 1 << 16,                       // their numbers go round, and skip 0
    CK_RING_RECORDS = 1 << 18,
    CK_COLLECTOR_THREADS = 256,
    CK_SLOTS_PER_BLOCK = 32,

    // The probe's one argument is the table's address, with the launch's number above it and the
    // logarithm of the table's size in its lowest bits. A key is the launch, a bit for
    // atomics, and the page.
    CK_LAUNCH_SHIFT = 48,
    CK_MODE_SHIFT = 46,
    CK_SLOT_BITS_MASK = 31,
};

enum {
    CK_SHADOW_READ,
    CK_SHADOW_WRITE,
    CK_SHADOW_ATOMIC,
    CK_SHADOW_MODES,
};

typedef struct {
    unsigned pages;
    unsigned overflows;
    unsigned blocks_done;
    unsigned unused;
} ck_launch_state;

// In device memory. The pages follow it.
typedef struct {
    ck_word keys[1 << CK_MOST_SLOT_BITS]; // 0 for a free slot
    ck_launch_state launches[CK_LAUNCHES];
    ck_word records_reserved;
    ck_word padding[31];
} ck_shadow;

enum {
    CK_RECORD_EXACT = 1,  // `count` runs of `width` bytes, `stride` apart
    CK_RECORD_SOME,       // some of these bytes
    CK_RECORD_DONE,       // the launch has no more records
    CK_RECORD_OVERFLOWED, // likewise, but some of its pages found no slot
};

// Neither half is ever 0, so the host can tell when both have arrived.
typedef union {
    struct {
        ck_word start : 48;
        ck_word launch : 16;
        ck_word width : 19;
        ck_word stride : 19;
        ck_word count : 19;
        ck_word mode : 2;
        ck_word kind : 4;
        ck_word opens_slot : 1; // of plain accesses
    } fields;
    ck_word halves[2];
} ck_record;

// In pinned host memory.
typedef struct {
    ck_record records[CK_RING_RECORDS];
    ck_word records_read;
    ck_word stalled; // the collector gave up waiting for room
} ck_ring;

#endif
