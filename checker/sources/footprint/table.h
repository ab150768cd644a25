// What the host and the device-side code share.
//
// A patched kernel sets one bit for each byte that it touches. The bits are kept by page, in a hash
// table that all launches of a context share. The collector runs behind the kernel, turns its pages
// into runs of bytes, and writes those to a ring in host memory.
//
// A read of bytes that the kernel has already written is left out. So the reads that remain take
// values from before the launch, unless a page has had two slots.
//
// The cells of checker/cells/ follow the pages. What they show goes to the same ring.
//
// A launch may have several parts, whose bits are kept apart: the kernels of a graph, or what a
// kernel does before and after it waits for the previous grid.
#ifndef CK_SOURCES_FOOTPRINT_TABLE_H
#define CK_SOURCES_FOOTPRINT_TABLE_H

#include "checker/cells/layout.h"
#include "checker/ledger/ledger.h"

// These follow from the layout of a key, of a record and of the probe's argument.
enum {
    CK_PAGE_BITS = 18,
    CK_PAGE_WORDS = (1 << CK_PAGE_BITS) / 32,
    CK_SLOT_WORDS = 2 * CK_PAGE_WORDS, // for reads, and then for writes
    CK_FEWEST_SLOT_BITS = 8,
    CK_MOST_SLOT_BITS = 16,
    CK_SLOTS_TRIED = 64,   // for one page
    CK_LAUNCHES = 1 << 16, // their numbers go round, and skip 0
    CK_RING_RECORDS = 1 << 18,
    CK_COLLECTOR_THREADS = 256,
    CK_SLOTS_PER_BLOCK = 32,

    // A key is the launch, the part, the mode and the page.
    CK_LAUNCH_SHIFT = 48,
    CK_PART_SHIFT = 33,
    CK_PARTS = 1 << (CK_LAUNCH_SHIFT - CK_PART_SHIFT),
    CK_MODE_SHIFT = 30,

    // The probe's one argument is 0 for a launch that is not observed. Or else it is the table's
    // address, with the launch's number above it, and these below it.
    CK_SLOT_BITS_MASK = 15,     // the logarithm of the table's size, beyond the least
    CK_PARTS_BY_GRID = 1 << 4,  // a kernel's part is its %gridid
    CK_PARTS_BY_PLACE = 1 << 5, // instructions before the one at CK_PLACE_SHIFT make part 1
    CK_LANES_ARE_ONE = 1 << 6,
    CK_ARENA_SHIFT = 7, // its number, or 0 for a launch that is not looked into
    CK_LOOKS_INSIDE = 15 << CK_ARENA_SHIFT,
    CK_PLACE_SHIFT = 11,
    CK_PLACES = 1 << 14, // of instructions. They go round, so a kernel may have half as many.
    CK_TABLE_ALIGNMENT = CK_PLACES << CK_PLACE_SHIFT,

    CK_INSTRUCTION_BYTES = 16,
    CK_BLOCK_IN_WHO = 10,

    // The first arena has half of the chunks.
    CK_MOST_CHUNK_BITS = 16,
    CK_FURTHER_ARENA_SHARE = 32,
    CK_INSTRUCTION_TABLES = 8, // of an arena, for the kernels of a graph
};

// A slot serves an even mode and the next. A strong load or store is a volatile or an atomic one.
enum {
    CK_MARK_READ = 0,
    CK_MARK_WRITE = 1,
    CK_MARK_UPDATE = 3, // an atomic's, which also reads
    CK_MARK_STRONG_READ = 4,
    CK_MARK_STRONG_WRITE = 5,
};

typedef struct {
    unsigned pages;
    unsigned overflows;
    unsigned has_gap; // in its cells
    unsigned blocks_done;
    unsigned sampled_accesses; // by the first lane of each warp, in some of the blocks
} ck_launch_state;

enum {
    CK_RECORD_EXACT = 1,   // `count` runs of `width` bytes, `stride` apart
    CK_RECORD_SOME,        // some of these bytes
    CK_RECORD_PART,        // the records that follow are of the part `width`
    CK_RECORD_INSTRUCTION, // it names the part too
    CK_RECORD_REACH,       // of the instruction before it
    CK_RECORD_FAULT,       // of the two before it, the later one first
    CK_RECORD_DONE,        // the launch has no more records
};

// Neither half is ever 0, so the host can tell when both have arrived. All have `fields.launch` and
// `fields.kind`.
typedef union {
    struct {
        ck_word start : 48;
        ck_word launch : 16;
        ck_word width : 19;
        ck_word stride : 19;
        ck_word count : 19;
        ck_word mode : 3;
        ck_word kind : 3;
        ck_word opens_slot : 1;
    } fields;
    struct {
        ck_word pc : 48;
        ck_word launch : 16;
        ck_word part : 16;
        ck_word block : 24;
        ck_word thread : 12;
        ck_word mode : 4;
    } instruction;
    struct {
        ck_word first : 48;
        ck_word launch : 16;
        ck_word last : 48;
    } reach;
    struct {
        ck_word address : 48;
        ck_word launch : 16;
        ck_word what : 8;
        ck_word is_shared : 1;
        ck_word dynamic_shared_bytes : 24;
    } fault;
    struct {
        ck_word sampled_accesses : 48;
        ck_word launch : 16;
        ck_word has_overflowed : 1; // some of its pages found no slot
        ck_word has_gap : 1;
    } done;
    ck_word halves[2];
} ck_record;

// An access, written down before it is made, as it may end the kernel.
typedef struct {
    ck_word place; // the address, with the launch above it
    unsigned pc;   // its lower half, plus 1 for a write
    unsigned who;  // the thread, with the block above it
} ck_first_touch;

// In pinned host memory.
typedef struct {
    ck_record records[CK_RING_RECORDS];
    ck_first_touch first_touches[1 << CK_MOST_SLOT_BITS]; // of each slot's page
    ck_first_touch malformed; // its address is misaligned, or has too many bits
    ck_word malformed_address;
    ck_word records_read;
    ck_word stalled; // the GPU gave up waiting for room
} ck_ring;

// In device memory. The pages follow it, and then the chunks.
typedef struct __attribute__((aligned(CK_CHUNK_BYTES))) {
    ck_word keys[1 << CK_MOST_SLOT_BITS]; // 0 for a free slot
    ck_bucket buckets[1 << CK_MOST_CHUNK_BITS];
    ck_launch_state launches[CK_LAUNCHES];
    ck_instruction instructions[CK_ARENAS][CK_INSTRUCTION_TABLES * CK_INSTRUCTION_NUMBERS];
    ck_word records_reserved;
    ck_word records_known_read; // at most the ring's own count
    ck_ring *ring;
    char *chunks;          // aligned to their size
    unsigned shaking_seed; // or 0
    unsigned is_thorough;
    unsigned malformed_access; // how far the host has been told of one
} ck_table;

CK_INLINE ck_word ck_bytes_of_pages(unsigned slot_bits) {
    return (ck_word)CK_SLOT_WORDS * sizeof(unsigned) << slot_bits;
}

// They take half as much memory as the pages.
CK_INLINE unsigned ck_chunks_for(unsigned slot_bits) {
    return slot_bits < CK_MOST_CHUNK_BITS ? 2U << slot_bits : 1U << CK_MOST_CHUNK_BITS;
}

CK_INLINE ck_arena ck_arena_in(ck_table *table, unsigned slot_bits, unsigned number) {
    const unsigned all = ck_chunks_for(slot_bits);
    const unsigned count = number == 1 ? all / 2 : all / CK_FURTHER_ARENA_SHARE;
    const ck_word first = number == 1 ? 0 : all / 2 + (number - 2) * count;
    const ck_arena arena = {table->buckets + first, count};
    return arena;
}

CK_INLINE char *ck_chunk_in(const ck_table *table, const ck_bucket *bucket) {
    return table->chunks + (ck_word)(unsigned)(bucket - table->buckets) * CK_CHUNK_BYTES;
}

#endif
