// What a patched kernel calls for each access to global memory. It needs no CUDA header.
#include "checker/sources/footprint/inside.h"
#include "checker/sources/footprint/tensor_map.h"

enum {
    PAGE_BYTES = 1 << CK_PAGE_BITS,
    SECOND_PLANE_SHIFT = 24,
    TRIES_SHIFT = 25,
    BULK_UNIT = 16,
    LOADS_A_TILE = 0, // Sanitizer_LoadMode
};

constexpr ck_word BELOW_LAUNCH = (1ULL << CK_LAUNCH_SHIFT) - 1;

// Every register beyond the first 16 would be saved at each access, observed or not. So the search
// keeps little: the table is aligned, and follows from the address of any of its keys.
CK_INLINE GLOBAL ck_table *table_of(GLOBAL ck_word *entry) {
    return (GLOBAL ck_table *)((ck_word)entry & ~(ck_word)(CK_TABLE_ALIGNMENT - 1));
}

CK_INLINE unsigned slot_of(GLOBAL ck_word *entry) {
    return (unsigned)(ck_word)entry % CK_TABLE_ALIGNMENT / sizeof *entry;
}

CK_INLINE GLOBAL ck_word *first_entry(ck_word launch_data, ck_word key) {
    const unsigned hash = ((unsigned)key + (unsigned)(key >> 32) * 40503U) * CK_GOLDEN;
    const unsigned slot = hash >> (32 - CK_FEWEST_SLOT_BITS - (launch_data & CK_SLOT_BITS_MASK));
    return table_of((GLOBAL ck_word *)(launch_data & BELOW_LAUNCH))->keys + slot;
}

CK_INLINE void write_down(ck_first_touch *touch, ck_word launch, ck_word pc, ck_word address,
                          bool writes) {
    CK_FRESH(touch->place) = launch << CK_LAUNCH_SHIFT | (address & BELOW_LAUNCH);
    CK_FRESH(touch->pc) = (unsigned)pc | writes;
    CK_FRESH(touch->who) = (unsigned)ck_own_block() << CK_BLOCK_IN_WHO | ck_own_thread();
}

// This is rare, and is kept apart for the sake of the registers.
CK_OUTLINE void see_new_page(GLOBAL ck_word *entry, unsigned state, unsigned pc) {
    const ck_word key = *(volatile GLOBAL ck_word *)entry;
    const ck_word page = key % (1ULL << CK_MODE_SHIFT) << CK_PAGE_BITS;
    write_down(&table_of(entry)->ring->first_touches[slot_of(entry)], key >> CK_LAUNCH_SHIFT, pc,
               page + state % PAGE_BYTES, state >> SECOND_PLANE_SHIFT & 1);
}

// Finds or takes a slot. Slots are freed meanwhile, so a page may get two, and the collector then
// reports both. The tries are counted in the top bits of `state`. `pc` is cleared unless the
// slot is new.
CK_INLINE GLOBAL ck_word *search(GLOBAL ck_word *entry, ck_word key, unsigned &state,
                                 unsigned &pc) {
#pragma unroll 1
    while (true) {
        ck_word owner = *entry;
        if (owner == 0) {
            owner = __sync_val_compare_and_swap(entry, 0, key);
        }
        if (owner == key) {
            pc = 0;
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

CK_INLINE unsigned part_of(ck_word launch_data, ck_word pc) {
    const unsigned choices = launch_data;
    const unsigned to_go =
        ((choices >> CK_PLACE_SHIFT) - (unsigned)pc / CK_INSTRUCTION_BYTES) % CK_PLACES;
    const bool is_early = (choices & CK_PARTS_BY_PLACE) != 0 && to_go < CK_PLACES / 2;
    return (choices & CK_PARTS_BY_GRID) != 0 ? ck_own_grid() % CK_PARTS : is_early;
}

CK_INLINE void set_bits(GLOBAL ck_word *entry, ck_word key, unsigned state) {
    const unsigned offset = state % PAGE_BYTES;
    const unsigned bytes = state % (1 << SECOND_PLANE_SHIFT) >> CK_PAGE_BITS;
    GLOBAL unsigned *word =
        (GLOBAL unsigned *)(table_of(entry) + 1) + slot_of(entry) * CK_SLOT_WORDS + offset / 32;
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
        if ((key >> CK_MODE_SHIFT) % 8 != CK_MARK_READ && (*word & bits) == bits) {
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

// The bytes must lie within one word of the bitmap, as those of an aligned access do.
CK_INLINE void mark(ck_word launch_data, ck_word pc, ck_word address, unsigned size,
                    unsigned mode) {
    ck_word key = (launch_data & ~BELOW_LAUNCH) |
                  (ck_word)part_of(launch_data, pc) << CK_PART_SHIFT |
                  (ck_word)(mode & ~1) << CK_MODE_SHIFT | (address & BELOW_LAUNCH) >> CK_PAGE_BITS;
    unsigned state =
        (unsigned)address % PAGE_BYTES | size << CK_PAGE_BITS | (mode & 1) << SECOND_PLANE_SHIFT;
    GLOBAL ck_word *entry = first_entry(launch_data, key);
    unsigned low_pc = pc;
    // This keeps the compiler from holding on to the parts.
    asm("" : "+r"(state), "+l"(key), "+l"(entry), "+r"(low_pc));
    entry = search(entry, key, state, low_pc);
    if (entry == nullptr) {
        return;
    }
    set_bits(entry, key, state);
    if (low_pc != 0) {
        see_new_page(entry, state, low_pc);
    }
}

// This tells what it costs to leave the kernel patched.
CK_INLINE void count_access(ck_word launch_data) {
    const unsigned block = __nvvm_read_ptx_sreg_ctaid_x() + __nvvm_read_ptx_sreg_ctaid_y() +
                           __nvvm_read_ptx_sreg_ctaid_z();
    if (block % CK_BLOCKS_FOR_A_SAMPLE == 0 && __nvvm_read_ptx_sreg_laneid() == 0) {
        GLOBAL ck_table *table = table_of((GLOBAL ck_word *)(launch_data & BELOW_LAUNCH));
        __atomic_fetch_add(&table->launches[launch_data >> CK_LAUNCH_SHIFT].sampled_accesses, 1,
                           __ATOMIC_RELAXED);
    }
}

CK_INLINE void mark_access(ck_word launch_data, unsigned pc, ck_word address, unsigned bytes,
                           unsigned flags) {
    const unsigned direction = flags & ONLY_WRITES ? WRITES : flags & (READS | WRITES);
    count_access(launch_data);
    const unsigned load = flags & (OF_GPU | ONLY_WRITES) ? CK_MARK_STRONG_READ : CK_MARK_READ;
    mark(launch_data, pc, address, bytes,
         direction == (READS | WRITES) ? CK_MARK_UPDATE : load + (direction == WRITES));
}

CK_OUTLINE void mark_with_reach(ck_word launch_data, unsigned pc, unsigned instruction,
                                ck_word address, unsigned bytes, unsigned flags) {
    ck_see_reach(launch_data, instruction, address, bytes);
    mark_access(launch_data, pc, address, bytes, flags);
}

CK_OUTLINE void mark_and_check(ck_word launch_data, ck_word pc, ck_word address, unsigned bytes,
                               unsigned flags, const void *value) {
    const unsigned what = describe(launch_data, pc, address, bytes, mode_of(flags, false), value);
    mark_with_reach(launch_data, pc, ck_use_without_thread(what).is.instruction, address, bytes,
                    flags);
    check_access(launch_data, address & BELOW_LAUNCH, what);
}

// One thread is enough, and the host's memory is slow. The others would end the kernel at once.
CK_OUTLINE void see_malformed(ck_word launch_data, ck_word pc, ck_word address, unsigned flags) {
    enum {
        UNTOLD,
        TELLING,
        TOLD
    };
    ck_table *table = ck_table_of(launch_data);
    if (ck_atomic_max(&table->malformed_access, TELLING) == UNTOLD) {
        table->ring->malformed_address = address;
        write_down(&table->ring->malformed, launch_data >> CK_LAUNCH_SHIFT, pc, 0, flags & WRITES);
        __nvvm_membar_sys();
        CK_FRESH(table->malformed_access) = TOLD;
    }
    for (int polls = 0;
         CK_FRESH(table->malformed_access) != TOLD && polls < CK_POLLS_BEFORE_A_CRASH; polls++) {
        asm volatile("nanosleep.u32 1000;");
    }
}

CALLBACK on_access(ck_word launch_data, ck_word pc, ck_word address, unsigned bytes, unsigned flags,
                   const void *value) {
    if (launch_data == 0 || (flags & (READS | WRITES)) == 0 || (flags & PREFETCHES) != 0) {
        return 0;
    }
    if ((address & (~BELOW_LAUNCH | (bytes - 1))) != 0 && (bytes & (bytes - 1)) == 0) {
        see_malformed(launch_data, pc, address, flags);
    } else if ((launch_data & CK_LOOKS_INSIDE) == 0) {
        mark_access(launch_data, pc, address, bytes, flags);
    } else if (needs_check(launch_data, pc, flags)) {
        mark_and_check(launch_data, pc, address, bytes, flags, value);
    } else {
        mark_with_reach(launch_data, pc, ck_first_number(pc), address, bytes, flags);
    }
    return 0;
}

CALLBACK on_shared_access(ck_word launch_data, ck_word pc, ck_word address, unsigned bytes,
                          unsigned flags, const void *value) {
    if (launch_data != 0) {
        count_access(launch_data);
    }
    if ((launch_data & CK_LOOKS_INSIDE) && (flags & (READS | WRITES)) &&
        needs_check(launch_data, pc, flags)) {
        check_shared_access(launch_data, pc, address, bytes, mode_of(flags, true), value);
    }
    return 0;
}

CALLBACK on_copy_to_shared(ck_word launch_data, ck_word pc, ck_word source, unsigned target,
                           unsigned bytes) {
    if (launch_data & CK_LOOKS_INSIDE) {
        ck_expect_in_shared(launch_data, offset_in_shared(target), bytes);
    }
    return source != 0 && bytes != 0 ? on_access(launch_data, pc, source, bytes, READS, nullptr)
                                     : 0;
}

// A bulk copy starts at a multiple of its unit.
CK_INLINE void mark_bulk(ck_word launch_data, ck_word pc, ck_word start, unsigned bytes,
                         unsigned mode) {
    if (launch_data & CK_LOOKS_INSIDE) {
        const unsigned direction = mode == CK_MARK_READ ? CK_LOADS : CK_STORES;
        ck_see_reach(launch_data, ck_number_of(launch_data, pc, direction), start, bytes);
    }
#pragma unroll 1
    for (unsigned done = 0; launch_data != 0 && done < bytes; done += BULK_UNIT) {
        const unsigned left = bytes - done;
        mark(launch_data, pc, start + done, left < BULK_UNIT ? left : BULK_UNIT, mode);
    }
}

// The upper half of `units` is a mask.
CALLBACK on_bulk_load(ck_word launch_data, ck_word pc, ck_word source, unsigned, unsigned,
                      unsigned units, unsigned) {
    mark_bulk(launch_data, pc, source, (units & 0xffff) * BULK_UNIT, CK_MARK_READ);
    return on_unseen_fill(launch_data);
}

// Here the mask, if there is one, picks bytes of each unit.
CALLBACK on_bulk_store(ck_word launch_data, ck_word pc, ck_word target, unsigned, unsigned units) {
    const unsigned bytes = (units & 0xffff) * BULK_UNIT;
    const unsigned mask = units >> 16;
    if (mask == 0) {
        mark_bulk(launch_data, pc, target, bytes, CK_MARK_WRITE);
    }
#pragma unroll 1
    for (unsigned byte = 0; launch_data != 0 && mask != 0 && byte < bytes; byte++) {
        if (mask >> byte % BULK_UNIT & 1) {
            mark(launch_data, pc, target + byte, 1, CK_MARK_WRITE);
        }
    }
    return 0;
}

CALLBACK on_bulk_reduction(ck_word launch_data, ck_word pc, ck_word target, unsigned,
                           unsigned units) {
    mark_bulk(launch_data, pc, target, (units & 0xffff) * BULK_UNIT, CK_MARK_UPDATE);
    return 0;
}

// Elements outside the tensor are not read.
CALLBACK on_tensor_load(ck_word launch_data, ck_word pc, const ck_tensor_map *map, unsigned,
                        unsigned, int x, int y, int z, int u, int v, unsigned, unsigned, unsigned,
                        unsigned load_mode) {
    on_unseen_fill(launch_data);
    if (launch_data == 0 || load_mode != LOADS_A_TILE || !map->is_plain()) {
        return 0;
    }
    const int corner[] = {x, y, z, u, v};
    const long first = x > 0 ? x : 0;
    const long end = x + map->box(0) < map->size(0) ? x + map->box(0) : map->size(0);
    const unsigned rows = map->box(1) * map->box(2) * map->box(3) * map->box(4);
#pragma unroll 1
    for (unsigned row = 0; first < end && row < rows; row++) {
        ck_word start = map->address + first * map->element_bytes();
        bool is_inside = true;
        unsigned rest = row;
#pragma unroll
        for (int axis = 1; axis < CK_TENSOR_AXES; axis++) {
            const long place = axis < map->axes() ? corner[axis] + rest % map->box(axis) : 0;
            rest /= (unsigned)map->box(axis);
            is_inside &= place >= 0 && place < map->size(axis);
            start += place * map->stride(axis);
        }
        if (is_inside) {
            mark_bulk(launch_data, pc, start, (end - first) * map->element_bytes(), CK_MARK_READ);
        }
    }
    return 0;
}
