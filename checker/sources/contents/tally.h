// What is added up over an array's words, on a GPU or on the host. Memory has no type, so each word
// is taken both as a double and as two floats, and votes for the one that it looks like.
#ifndef CK_SOURCES_CONTENTS_TALLY_H
#define CK_SOURCES_CONTENTS_TALLY_H

#include "checker/cells/layout.h"

enum {
    CK_TALLIES = 16, // of an array, each for an equal part of it
    CK_POISON = 0x7ff8dead,
    CK_SIGNALLING_POISON = 0x7ff0dead, // arithmetic on doubles turns it into the other
};

enum {
    CK_AS_DOUBLES,
    CK_AS_FLOATS,
    CK_AS_NEITHER,
};

typedef struct {
    ck_word checksum; // a sum, so that the order doesn't matter
    ck_word votes[3];
    ck_word nans[2];
    ck_word poisoned[2];
    double sums[2]; // of the finite numbers
    double magnitudes[2];
} ck_tally;

CK_INLINE ck_word ck_words_of_a_tally(ck_word bytes) {
    return ((bytes + 7) / 8 + CK_TALLIES - 1) / CK_TALLIES;
}

CK_INLINE bool ck_looks_like_float(unsigned bits) {
    const unsigned exponent = bits >> 23 & 0xff;
    return (exponent > 127 - 40 && exponent < 127 + 40) || bits << 1 == 0xff800000;
}

CK_INLINE bool ck_looks_like_double(ck_word bits) {
    const unsigned exponent = bits >> 52 & 0x7ff;
    return (exponent > 1023 - 400 && exponent < 1023 + 400) || bits << 1 == 0xfff0ULL << 48;
}

CK_INLINE int ck_vote_of(ck_word bits) {
    if (ck_looks_like_float((unsigned)bits) &&
        (bits >> 32 == 0 || ck_looks_like_float(bits >> 32))) {
        return CK_AS_FLOATS;
    }
    return ck_looks_like_double(bits) ? CK_AS_DOUBLES : CK_AS_NEITHER;
}

// A third of all doubles have a lower half that looks like a float.
CK_INLINE int ck_type_by_votes(const ck_word *votes) {
    if (votes[CK_AS_NEITHER] > votes[CK_AS_DOUBLES] + votes[CK_AS_FLOATS]) {
        return CK_AS_NEITHER;
    }
    return votes[CK_AS_FLOATS] > 2 * votes[CK_AS_DOUBLES] ? CK_AS_FLOATS : CK_AS_DOUBLES;
}

CK_INLINE void ck_tally_number(ck_tally *tally, int type, double number, unsigned top_bits) {
    tally->nans[type] += __builtin_isnan(number) != 0;
    tally->poisoned[type] += top_bits == CK_POISON;
    if (__builtin_isfinite(number)) {
        tally->sums[type] += number;
        tally->magnitudes[type] += __builtin_fabs(number);
    }
}

// Addresses differ from run to run, so they are left out where the array is known to have some.
CK_INLINE void ck_tally_word(ck_tally *tally, ck_word bits, ck_word index, bool has_pointers) {
    if (bits == 0 || (has_pointers && bits >> 40 != 0 && bits >> 48 == 0)) {
        return;
    }
    ck_word mixed = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9ULL + index * 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 32) * 0x94d049bb133111ebULL;
    tally->checksum += mixed ^ mixed >> 31;
    const bool is_zero = (bits & 0x7fffffff7fffffff) == 0; // with a sign
    const int vote = is_zero ? -1 : ck_vote_of(bits);
    tally->votes[CK_AS_DOUBLES] += vote == CK_AS_DOUBLES;
    tally->votes[CK_AS_FLOATS] += vote == CK_AS_FLOATS;
    tally->votes[CK_AS_NEITHER] += vote == CK_AS_NEITHER;
    const union {
        ck_word bits;
        double whole;
        float halves[2];
    } word = {bits};
    ck_tally_number(tally, CK_AS_DOUBLES, word.whole, bits >> 32);
    ck_tally_number(tally, CK_AS_FLOATS, word.halves[0], (unsigned)bits);
    ck_tally_number(tally, CK_AS_FLOATS, word.halves[1], bits >> 32);
}

#endif
