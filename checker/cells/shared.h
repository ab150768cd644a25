// Shared memory that is read before anything has set it, or past its end.
#ifndef CK_CELLS_SHARED_H
#define CK_CELLS_SHARED_H

#include "checker/cells/uses.h"

enum {
    CK_RESERVED_SHARED = 1024, // bytes that may come before a block's own
    CK_SHARED_ROUNDING = 256,  // the most that is added to them
};

#define CK_IN_SHARED (1ULL << 63)

CK_INLINE unsigned ck_shared_window(void) {
    return ck_shared_bytes() + CK_RESERVED_SHARED;
}

// The blocks' shared memory is taken to lie end to end.
CK_INLINE ck_word ck_in_all_shared(unsigned offset) {
    return ck_own_block() * ck_shared_window() + offset;
}

// One bit for each byte of shared memory. NULL where there is no room.
CK_OUTLINE unsigned *ck_set_bytes_at(ck_word launch, unsigned offset) {
    return (unsigned *)ck_find_state(launch, CK_SET_BYTES_SPACE,
                                     ck_in_all_shared(offset) / 32 * sizeof(unsigned), 0);
}

CK_OUTLINE void ck_tell_of_shared(ck_word launch, ck_kernel_fault_kind what, unsigned instruction,
                                  unsigned mode, unsigned offset) {
    const ck_kernel_party party = ck_own_party(ck_pc_of(launch, instruction), mode);
    const ck_kernel_fault fault = {what, 1, offset, party, {0, 0, 0, 0}};
    ck_send_fault(launch, &fault);
}

CK_OUTLINE void ck_see_far_shared(ck_word launch, unsigned instruction, unsigned mode,
                                  unsigned last) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    if (kernel != 0 && last > kernel->farthest_shared &&
        last > ck_atomic_max(&kernel->farthest_shared, last) &&
        (last < ck_shared_window() || ck_is_news(launch, CK_SHARED_IS_FAR, instruction))) {
        ck_tell_of_shared(launch, CK_SHARED_IS_FAR, instruction, mode, last);
    }
}

CK_OUTLINE void ck_see_unset_shared(ck_word launch, unsigned instruction, unsigned mode,
                                    unsigned offset) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    if (kernel != 0 && !CK_FRESH(kernel->is_filled_unseen) &&
        ck_is_news(launch, CK_SHARED_IS_UNSET, instruction)) {
        ck_tell_of_shared(launch, CK_SHARED_IS_UNSET, instruction, mode, offset);
    }
}

// Returns whether the access lies in the block's shared memory. A load of which any byte is set may
// be one of a vector or a structure, whose other bytes are not used. Bits are never cleared, so
// those in a cache hold.
CK_INLINE bool ck_check_shared(ck_word launch, unsigned offset, ck_use use) {
    const unsigned mode = ck_mode_of(use);
    const unsigned last = offset + ck_size_of(use) - 1;
    if (last + CK_SHARED_ROUNDING >= ck_shared_bytes()) {
        ck_see_far_shared(launch, use.is.instruction, mode, last);
    }
    if (last >= ck_shared_window()) {
        return false;
    }
    unsigned *set = ck_set_bytes_at(launch, offset);
    const unsigned bits = ck_bits_of_bytes(offset, ck_size_of(use));
    if (set == 0) {
        ck_admit_gap(launch);
        return true;
    }
    if ((*set & bits) == bits) {
        return true;
    }
    const bool is_unset = (mode & CK_LOADS) && (CK_FRESH(*set) & bits) == 0;
    if (mode & CK_STORES) {
        ck_atomic_or(set, bits);
    }
    if (is_unset) {
        ck_see_unset_shared(launch, use.is.instruction, mode, offset);
    }
    return true;
}

// An asynchronous copy is going to set these bytes.
CK_INLINE void ck_expect_in_shared(ck_word launch, unsigned offset, unsigned bytes) {
    unsigned *set = offset < ck_shared_window() ? ck_set_bytes_at(launch, offset) : 0;
    if (set != 0) {
        ck_add_bits(set, ck_bits_of_bytes(offset, bytes));
    }
}

CK_OUTLINE void ck_expect_anywhere_in_shared(ck_word launch) {
    ck_kernel_state *kernel = ck_own_kernel(launch);
    if (kernel != 0 && ck_raise(&kernel->is_filled_unseen, 1)) {
        ck_fence();
    }
}

#endif
