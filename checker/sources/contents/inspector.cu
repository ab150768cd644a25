// The kernels that read the program's arrays: for a trace, and for NaN. They need no CUDA header.
#include "checker/sources/contents/sightings.h"

#define KERNEL extern "C" __attribute__((global)) void

enum {
    LOADS_IN_FLIGHT = 4
};

CK_INLINE ck_word own_place(void) {
    return (ck_word)__nvvm_read_ptx_sreg_ctaid_x() * CK_SCREEN_THREADS +
           __nvvm_read_ptx_sreg_tid_x();
}

CK_INLINE ck_word all_threads(void) {
    return (ck_word)__nvvm_read_ptx_sreg_nctaid_x() * CK_SCREEN_THREADS;
}

template <typename Number> CK_INLINE void add_to(Number *total, Number own) {
    if (own != 0) {
        __atomic_fetch_add(total, own, __ATOMIC_RELAXED);
    }
}

// With one row of blocks for each tally.
KERNEL add_up(ck_inspection_table *table, const unsigned *halves, ck_word bytes,
              unsigned has_pointers) {
    const unsigned row = __nvvm_read_ptx_sreg_ctaid_y();
    const ck_word length = ck_words_of_a_tally(bytes);
    ck_tally own = {};
    for (ck_word i = row * length + own_place(); i < (row + 1) * length && 8 * i < bytes;
         i += all_threads()) {
        const ck_word high = 8 * i + 4 < bytes ? halves[2 * i + 1] : 0;
        ck_tally_word(&own, high << 32 | halves[2 * i], i, has_pointers);
    }
    ck_tally *total = &table->tallies[row];
    add_to(&total->checksum, own.checksum);
    add_to(&total->votes[CK_AS_NEITHER], own.votes[CK_AS_NEITHER]);
#pragma unroll
    for (int type = CK_AS_DOUBLES; type <= CK_AS_FLOATS; type++) {
        add_to(&total->votes[type], own.votes[type]);
        add_to(&total->nans[type], own.nans[type]);
        add_to(&total->poisoned[type], own.poisoned[type]);
        add_to(&total->sums[type], own.sums[type]);
        add_to(&total->magnitudes[type], own.magnitudes[type]);
    }
}

// Returns the patterns that this thread need not tell of again.
CK_OUTLINE unsigned look_at(ck_inspection_table *table, ck_screened array, ck_word address,
                            unsigned number_and_kind, unsigned told) {
    ck_sighting sighting = {};
    sighting.address = address;
    sighting.bits = *(const ck_word *)address;
    sighting.number = (unsigned short)number_and_kind;
    sighting.kind = (unsigned char)(number_and_kind >> 16);
    const ck_word first = array.start & -8;
    for (unsigned place = 0; place < 2; place++, sighting.address += 4) {
        const bool is_inside = sighting.address >= array.start && sighting.address < array.end;
        const unsigned pattern = is_inside ? ck_nan_pattern(sighting.bits, place) & ~told : 0;
        if (pattern != 0 && ck_is_untold(table, array.key + pattern)) {
            sighting.word = place;
            sighting.is_likely_chance =
                place == 0 && pattern < CK_FIRST_PATTERN_OF_A_DOUBLE &&
                ck_type_around((const ck_word *)first, (array.end - first) / 8,
                               (address - first) / 8) == CK_AS_DOUBLES;
            ck_tell_sighting(table, sighting);
        }
        told |= pattern;
    }
    return told;
}

CK_INLINE bool may_have_nan(ck_word pair) {
    return (~pair & 0x7fc00000) == 0 || (~pair >> 32 & 0x7fc00000) == 0;
}

// An index, or a choice between addresses, has each thread copy the whole parameter.
CK_INLINE ck_screened array_of_row(const ck_screen &work, unsigned row) {
    ck_screened array = {};
#pragma unroll
    for (unsigned i = 0; i < CK_SCREENED_AT_ONCE; i++) {
        const ck_word mask = -(ck_word)(i == row);
        array.start |= work.arrays[i].start & mask;
        array.end |= work.arrays[i].end & mask;
        array.key |= work.arrays[i].key & mask;
    }
    return array;
}

// With one row of blocks for each array. No allocation ends within 16 aligned bytes.
KERNEL screen(ck_inspection_table *table, ck_screen work) {
    typedef ck_word two_pairs __attribute__((ext_vector_type(2)));
    const unsigned row = __nvvm_read_ptx_sreg_ctaid_y();
    if (row == 0 && own_place() == 0) {
        const unsigned earlier = __atomic_fetch_add(&table->screens_begun, 1, __ATOMIC_RELAXED);
        CK_FRESH(table->sightings->screens_begun) = earlier + 1;
    }
    const ck_screened array = array_of_row(work, row);
    const unsigned number_and_kind = work.number % CK_NUMBERS | work.kind << 16;
    const ck_word stride = sizeof(two_pairs) * all_threads();
    unsigned told = 0;
    for (ck_word at = (array.start & -16) + sizeof(two_pairs) * own_place(); at < array.end;
         at += LOADS_IN_FLIGHT * stride) {
        two_pairs loaded[LOADS_IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            loaded[i] = at + i * stride < array.end ? *(const two_pairs *)(at + i * stride) : 0;
        }
        unsigned suspects = 0;
#pragma unroll
        for (int i = 0; i < 2 * LOADS_IN_FLIGHT; i++) {
            const ck_word pair = loaded[i / 2][i % 2];
            if (may_have_nan(pair) &&
                ((ck_nan_pattern(pair, 0) | ck_nan_pattern(pair, 1)) & ~told) != 0) {
                suspects |= 1 << i;
            }
        }
        for (; suspects != 0; suspects &= suspects - 1) {
            const int i = __builtin_ctz(suspects);
            told = look_at(table, array, at + i / 2 * stride + i % 2 * 8, number_and_kind, told);
        }
    }
}
