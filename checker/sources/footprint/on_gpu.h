// What checker/cells/ needs of its platform, for the probe.
#ifndef CK_SOURCES_FOOTPRINT_ON_GPU_H
#define CK_SOURCES_FOOTPRINT_ON_GPU_H

#include "checker/cells/platform.h"
#include "checker/sources/footprint/callbacks.h"
#include "checker/sources/footprint/ring.h"

// An atomic is quicker where it is known not to be in shared memory.
#define GLOBAL __attribute__((address_space(1)))

CK_INLINE ck_table *ck_table_of(ck_word launch) {
    CK_ANEW(launch);
    const ck_word address = launch % (1ULL << CK_LAUNCH_SHIFT) & -(ck_word)CK_TABLE_ALIGNMENT;
    return (ck_table *)(GLOBAL ck_table *)address;
}

CK_INLINE unsigned ck_own_grid(void) {
    unsigned grid = 0;
    asm("{ .reg .u64 id; mov.u64 id, %%gridid; cvt.u32.u64 %0, id; }" : "=r"(grid));
    return grid;
}

CK_INLINE unsigned ck_threads_of_block(void) {
    return CK_REGISTER(ntid_x) * CK_REGISTER(ntid_y) * CK_REGISTER(ntid_z);
}

CK_INLINE ck_word ck_blocks_of_grid(void) {
    return (ck_word)CK_REGISTER(nctaid_x) * (CK_REGISTER(nctaid_y) * CK_REGISTER(nctaid_z));
}

CK_INLINE unsigned ck_shared_bytes(void) {
    unsigned bytes = 0;
    asm("mov.u32 %0, %%total_smem_size;" : "=r"(bytes));
    return bytes;
}

CK_INLINE unsigned ck_dynamic_shared_bytes(void) {
    unsigned bytes = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return bytes;
}

CK_INLINE unsigned ck_arena_number(ck_word launch) {
    return ((unsigned)launch & CK_LOOKS_INSIDE) >> CK_ARENA_SHIFT;
}

// An offset of 32 bits takes fewer registers.
CK_INLINE ck_instruction *ck_instruction_at(ck_word launch, unsigned number) {
    const unsigned table = (ck_arena_number(launch) - 1) * CK_INSTRUCTION_TABLES +
                           ck_own_grid() % CK_INSTRUCTION_TABLES;
    unsigned offset = __builtin_offsetof(ck_table, instructions) +
                      (table * CK_INSTRUCTION_NUMBERS + number) * sizeof(ck_instruction);
    CK_HALF_ANEW(offset);
    return (ck_instruction *)(GLOBAL ck_instruction *)((ck_word)ck_table_of(launch) | offset);
}

CK_INLINE bool ck_is_thorough(ck_word launch) {
    return ck_table_of(launch)->is_thorough != 0;
}

CK_INLINE unsigned ck_active_lanes(void) {
    unsigned mask = 0;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

CK_INLINE bool ck_is_last_lane(void) {
    unsigned later = 0;
    asm volatile("mov.u32 %0, %%lanemask_gt;" : "=r"(later));
    return (ck_active_lanes() & later) == 0;
}

CK_INLINE void ck_add_lanes(unsigned *count) {
    const unsigned lanes = ck_active_lanes();
    if (lanes >> CK_REGISTER(laneid) == 1) {
        __atomic_fetch_add((GLOBAL unsigned *)count, __builtin_popcount(lanes), __ATOMIC_RELAXED);
    }
}

CK_INLINE ck_arena ck_arena_of(ck_word launch) {
    return ck_arena_in(ck_table_of(launch), CK_FEWEST_SLOT_BITS + (launch & CK_SLOT_BITS_MASK),
                       ck_arena_number(launch));
}

CK_INLINE char *ck_chunk_of_bucket(const ck_bucket *bucket) {
    return ck_chunk_in(ck_table_of((ck_word)bucket), bucket);
}

CK_INLINE ck_bucket *ck_bucket_of_chunk(ck_word launch, const char *byte) {
    ck_table *table = ck_table_of(launch);
    return &table->buckets[(unsigned)(byte - table->chunks) / CK_CHUNK_BYTES];
}

CK_INLINE unsigned ck_owner_of(ck_word launch) {
    const unsigned part = launch & CK_PARTS_BY_GRID ? ck_own_grid() % CK_PARTS : 0;
    return (unsigned)(launch >> CK_LAUNCH_SHIFT) * CK_PARTS + part;
}

CK_INLINE bool ck_lanes_are_one(ck_word launch) {
    return (launch & CK_LANES_ARE_ONE) != 0;
}

CK_INLINE ck_word ck_swap_if(ck_word *word, ck_word expected, ck_word desired) {
    return __sync_val_compare_and_swap((GLOBAL ck_word *)word, expected, desired);
}

CK_INLINE unsigned ck_atomic_max(unsigned *number, unsigned least) {
    return __atomic_fetch_max((GLOBAL unsigned *)number, least, __ATOMIC_RELAXED);
}

CK_INLINE void ck_atomic_wide_max(ck_word *word, ck_word least) {
    __atomic_fetch_max((GLOBAL ck_word *)word, least, __ATOMIC_RELAXED);
}

CK_INLINE void ck_atomic_or(unsigned *number, unsigned bits) {
    __atomic_fetch_or((GLOBAL unsigned *)number, bits, __ATOMIC_RELAXED);
}

CK_INLINE void ck_atomic_wide_or(ck_word *word, ck_word bits) {
    __atomic_fetch_or((GLOBAL ck_word *)word, bits, __ATOMIC_RELAXED);
}

CK_INLINE void ck_fence(void) {
    __nvvm_membar_gl();
}

// The fence gets the records out before the access that follows can end the kernel.
CK_OUTLINE void ck_send_fault(ck_word launch, const ck_kernel_fault *fault) {
    ck_table *table = ck_table_of(launch);
    const ck_word first = ck_reserve_records(table, 3);
    ck_send_record(table, first, ck_record_of_party(ck_owner_of(launch), fault->later));
    ck_send_record(table, first + 1, ck_record_of_party(ck_owner_of(launch), fault->earlier));
    ck_record record = {};
    record.fault.address = fault->address;
    record.fault.launch = launch >> CK_LAUNCH_SHIFT;
    record.fault.what = fault->what;
    record.fault.is_shared = fault->is_shared;
    record.fault.dynamic_shared_bytes = ck_dynamic_shared_bytes();
    record.fields.kind = CK_RECORD_FAULT;
    ck_send_record(table, first + 2, record);
    __nvvm_membar_sys();
}

CK_INLINE void ck_admit_gap(ck_word launch) {
    ck_launch_state *state = &ck_table_of(launch)->launches[launch >> CK_LAUNCH_SHIFT];
    if (state->has_gap == 0) {
        state->has_gap = 1;
    }
}

#endif
