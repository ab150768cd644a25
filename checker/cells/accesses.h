// What the probe does with an access, in a launch that it looks into.
#ifndef CK_CELLS_ACCESSES_H
#define CK_CELLS_ACCESSES_H

#include "checker/cells/cells.h"

enum {
    CK_RESERVED_SHARED = 1024, // bytes that may come before a block's own
    CK_SHARED_ROUNDING = 256,  // the most that is added to them
};

// An aligned load, store or atomic of up to 32 bytes.
typedef struct {
    ck_word address;   // with CK_IN_SHARED for shared memory
    const void *value; // of a plain store
    unsigned short bytes;
    unsigned short mode;
    unsigned instruction;
} ck_device_access;

CK_INLINE unsigned ck_shared_window(void) {
    return ck_shared_bytes() + CK_RESERVED_SHARED;
}

// The blocks' shared memory is taken to lie end to end.
CK_INLINE ck_word ck_in_all_shared(ck_word address) {
    return ck_own_block() * ck_shared_window() + address % CK_IN_SHARED;
}

CK_INLINE ck_cell *ck_cell_of(ck_word launch, ck_word address) {
    const bool is_shared = address >= CK_IN_SHARED;
    const ck_word word = (is_shared ? ck_in_all_shared(address) : address) / CK_WORD_BYTES;
    return (ck_cell *)ck_state_at(launch, is_shared ? CK_SHARED_SPACE : CK_GLOBAL_SPACE,
                                  word * sizeof(ck_cell));
}

CK_INLINE unsigned ck_value_hash(const ck_device_access *access, unsigned word) {
    unsigned value = 0;
    if (access->bytes >= CK_WORD_BYTES) {
        value = ((const unsigned *)access->value)[word];
    } else {
        const unsigned char *bytes = (const unsigned char *)access->value;
        value = bytes[0] | bytes[access->bytes - 1] << 8;
    }
    // Numbers that are close together get different hashes.
    return value % ((1 << CK_VALUE_BITS) - 3);
}

// Whoever stores to a word that two blocks have read will meet one of them. It doesn't matter if
// this sees an old copy in a cache, which makes data that all threads read cheap.
CK_INLINE bool ck_is_widely_read(const ck_cell *cell, unsigned bytes) {
    const ck_use a = cell->slots[0];
    const ck_use b = cell->slots[1];
    return (a.is.bytes & b.is.bytes & bytes) == bytes && ck_mode_of(a) == CK_LOADS &&
           ck_mode_of(b) == CK_LOADS && (cell->slots[2].word | cell->slots[3].word) == 0 &&
           ck_distance_of(a, b) == CK_TWO_BLOCKS;
}

CK_INLINE void ck_check_for_races(ck_word launch, ck_warp *warps, const ck_device_access *access) {
    ck_visit visit = {launch,
                      warps,
                      ck_cell_of(launch, access->address),
                      access->address - access->address % CK_WORD_BYTES,
                      {.word = 0}};
    const unsigned bytes = ((1U << ck_lesser(access->bytes, CK_WORD_BYTES)) - 1)
                           << access->address % CK_WORD_BYTES;
    if (visit.cell == 0 || (access->mode == CK_LOADS && ck_is_widely_read(visit.cell, bytes))) {
        return;
    }
    visit.use = ck_own_use(launch, warps, access->instruction, access->mode);
    visit.use.is.bytes = bytes;
    for (unsigned word = 0; word * CK_WORD_BYTES < access->bytes; word++) {
        if (access->mode == CK_STORES && access->value != 0) {
            visit.use.is.value = ck_value_hash(access, word);
        }
        ck_visit_cell(&visit);
        visit.cell++;
        visit.address += CK_WORD_BYTES;
    }
}

// One bit for each byte of shared memory. NULL where there is no room.
CK_INLINE unsigned *ck_set_bytes_at(ck_word launch, ck_word address) {
    return (unsigned *)ck_state_at(launch, CK_SET_BYTES_SPACE,
                                   ck_in_all_shared(address) / 32 * sizeof(unsigned));
}

CK_INLINE unsigned ck_bits_of_bytes(ck_word address, unsigned bytes) {
    return ~0U >> (32 - bytes) << address % 32;
}

CK_OUTLINE void ck_tell_of_shared(ck_word launch, ck_kernel_fault_kind what,
                                  const ck_device_access *access, unsigned offset) {
    const ck_kernel_party party = ck_own_party(ck_pc_of(launch, access->instruction), access->mode);
    const ck_kernel_fault fault = {what, 1, offset, party, {0, 0, 0, 0}};
    ck_send_fault(launch, &fault);
}

// Returns whether the access lies in the block's shared memory. A load of which any byte is set may
// be one of a vector or a structure, whose other bytes are not used.
CK_OUTLINE bool ck_check_shared(ck_word launch, const ck_device_access *access) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    const unsigned offset = (unsigned)access->address;
    const unsigned last = offset + access->bytes - 1;
    if (kernel == 0) {
        return false;
    }
    if (last + CK_SHARED_ROUNDING >= ck_shared_bytes() && last > kernel->farthest_shared &&
        last > ck_atomic_max(&kernel->farthest_shared, last) &&
        (last < ck_shared_window() || ck_is_news(launch, CK_SHARED_IS_FAR, access->instruction))) {
        ck_tell_of_shared(launch, CK_SHARED_IS_FAR, access, last);
    }
    if (last >= ck_shared_window()) {
        return false;
    }
    unsigned *set = ck_set_bytes_at(launch, access->address);
    const unsigned bits = ck_bits_of_bytes(offset, access->bytes);
    if (set != 0 && (access->mode & CK_LOADS) && (CK_FRESH(*set) & bits) == 0 &&
        !CK_FRESH(kernel->is_filled_unseen) &&
        ck_is_news(launch, CK_SHARED_IS_UNSET, access->instruction)) {
        ck_tell_of_shared(launch, CK_SHARED_IS_UNSET, access, offset);
    }
    if (set != 0 && (access->mode & CK_STORES)) {
        ck_add_bits(set, bits);
    }
    return true;
}

CK_OUTLINE void ck_expect_anywhere_in_shared(ck_word launch) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    if (kernel != 0 && ck_raise(&kernel->is_filled_unseen, 1)) {
        ck_fence();
    }
}

// Returns whether the access is to be checked. One that is not may still set shared memory.
CK_INLINE bool ck_is_due(ck_word launch, const ck_device_access *access) {
    if (ck_is_spent(launch, access->instruction)) {
        return false;
    }
    if (ck_count_access(launch, access->instruction)) {
        return true;
    }
    if (access->instruction == 0 ||
        (access->address >= CK_IN_SHARED && (access->mode & CK_STORES))) {
        ck_expect_anywhere_in_shared(launch);
    }
    ck_admit_gap(launch);
    ck_instructions_of(launch)[access->instruction].accesses = CK_SPENT;
    return false;
}

// `warps` is NULL for a block that is not checked. An access can't be ordered by its own acquire.
CK_INLINE void ck_check_access(ck_word launch, ck_warp *warps, const ck_device_access *access) {
    const bool is_checked = ck_is_due(launch, access) && warps != 0;
    if (is_checked && (access->address < CK_IN_SHARED || ck_check_shared(launch, access))) {
        ck_check_for_races(launch, warps, access);
    }
    if (is_checked && (access->mode & CK_STORES)) {
        CK_FRESH(ck_own_lane(warps)->last_store) = (unsigned short)access->instruction;
    }
    if (access->mode & CK_STRONG) {
        ck_see_flag(launch, warps, access->address, access->bytes, access->mode);
    }
}

// An asynchronous copy is going to set these bytes of shared memory.
CK_INLINE void ck_expect_in_shared(ck_word launch, unsigned offset, unsigned bytes) {
    unsigned *set = offset < ck_shared_window() ? ck_set_bytes_at(launch, offset) : 0;
    if (set != 0) {
        ck_add_bits(set, ck_bits_of_bytes(offset, bytes));
    }
}

// The device's malloc orders the users of its memory, unseen.
CK_INLINE void ck_forget_memory(ck_word launch, ck_word start, ck_word bytes) {
    const ck_word chunk_reach = CK_CHUNK_BYTES / sizeof(ck_cell) * CK_WORD_BYTES;
    ck_cell *cell = 0;
    for (ck_word at = start; at < start + bytes; at += CK_WORD_BYTES) {
        if (at == start || at % chunk_reach == 0) {
            cell = ck_cell_of(launch, at);
        }
        for (int i = 0; cell != 0 && i < CK_CELL_SLOTS; i++) {
            CK_FRESH(cell->slots[i].word) = 0;
        }
        cell += cell != 0;
    }
}

// An mbarrier, or the barrier of a cluster, acts as a flag that is both released and acquired.
CK_INLINE void ck_see_other_barrier(ck_word launch, ck_warp *warps, bool is_of_cluster) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    if (kernel != 0) {
        ck_raise(&kernel->has_clusters, is_of_cluster);
        const unsigned scope =
            CK_FRESH(kernel->has_clusters) ? CK_STRONG_ON_GPU : CK_STRONG_IN_BLOCK;
        ck_see_flag(launch, warps, 0, 1, CK_LOADS | CK_STORES | scope);
    }
}

#endif
