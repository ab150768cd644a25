// The probe of --first-nan, in place of the usual one. It needs no CUDA header.
#include "checker/sources/contents/sightings.h"
#include "checker/sources/footprint/callbacks.h"

CK_INLINE ck_inspection_table *table_of(ck_word argument) {
    return (ck_inspection_table *)(argument % (1ULL << CK_NUMBER_SHIFT) & ~CK_TELLS_TOUCHES);
}

CK_INLINE unsigned short number_of(ck_word argument) {
    return argument >> CK_NUMBER_SHIFT;
}

// `what` has the kind, the number's size and its place in the access, a byte each.
CK_OUTLINE void tell(ck_word argument, ck_word pc, ck_word address, ck_word bits, unsigned what) {
    const ck_sighting sighting = {address,
                                  bits,
                                  pc,
                                  (unsigned)ck_own_block(),
                                  (unsigned short)ck_own_thread(),
                                  number_of(argument),
                                  (unsigned char)what,
                                  (unsigned char)(what >> 8),
                                  (unsigned char)(what >> 16),
                                  false,
                                  0};
    ck_tell_sighting(table_of(argument), sighting);
}

CK_INLINE bool is_new(ck_word argument, ck_word pc, unsigned detail) {
    return ck_is_untold(table_of(argument), pc ^ (ck_word)detail << 40);
}

CK_OUTLINE void see_number(ck_word argument, ck_word pc, ck_word address, ck_word bits,
                           unsigned what) {
    const bool is_infinite = (what >> 8 & 0xff) == 8 ? bits << 12 == 0 : (unsigned)bits << 9 == 0;
    if ((!is_infinite || (what & 0xff) == CK_LOADED) &&
        is_new(argument, pc, what | is_infinite << 23)) {
        tell(argument, pc, address, bits, what);
    }
}

CK_OUTLINE void see_values(ck_word argument, ck_word pc, ck_word address, const unsigned *words,
                           unsigned count, unsigned kind) {
    for (unsigned i = 0; i < count; i++) {
        const unsigned word = words[i];
        // The lower half of one double in 256 has some pattern of a NaN, but not arithmetic's.
        if (kind == CK_STORED ? ck_nan_pattern(word, 0) != 0 : (~word & 0x7f800000) == 0) {
            see_number(argument, pc, address + 4 * i, word, kind | 4 << 8 | i << 16);
        }
        if (i % 2 == 1 && (~word & 0x7ff00000) == 0) {
            see_number(argument, pc, address + 4 * (i - 1), (ck_word)word << 32 | words[i - 1],
                       kind | 8 << 8 | (i - 1) << 16);
        }
    }
}

CK_OUTLINE void see_access(ck_word argument, ck_word pc, ck_word address, unsigned bytes,
                           unsigned flags, const void *value) {
    const unsigned kind = flags & WRITES ? CK_FIRST_STORE : CK_FIRST_LOAD;
    if ((argument & CK_TELLS_TOUCHES) && is_new(argument, pc, kind | number_of(argument) << 8)) {
        tell(argument, pc, address, 0, kind | bytes << 8);
    }
    const ck_word offset = table_of(argument)->watched - address;
    if ((flags & WRITES) && offset < bytes &&
        is_new(argument, pc, CK_STORE_TO_WATCHED | number_of(argument) << 8)) {
        tell(argument, pc, address + offset, 0,
             CK_STORE_TO_WATCHED | bytes << 8 | offset / 4 << 16);
    }
    if (!(flags & WRITES)) {
        see_values(argument, pc, address, (const unsigned *)address, bytes / 4, CK_LOADED);
    } else if (!(flags & READS) && value != nullptr) { // an atomic's value is not given
        see_values(argument, pc, address, (const unsigned *)value, bytes / 4, CK_STORED);
    }
}

CALLBACK on_access(ck_word argument, ck_word pc, ck_word address, unsigned bytes, unsigned flags,
                   const void *value) {
    if (argument != 0 && bytes >= 4 && (flags & (READS | WRITES)) != 0 && !(flags & PREFETCHES)) {
        see_access(argument, pc, address, bytes, flags, value);
    }
    return 0;
}
