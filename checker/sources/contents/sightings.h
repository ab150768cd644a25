// What the host shares with the device-side code that looks for NaN.
//
// A *screen* reads an operation's arrays after it. In a *look*, a probe sees each of a kernel's
// loads and stores. Neither knows the types, so both tell of all that may be a NaN, once for each
// line. The command then reads the types from the machine code.
#ifndef CK_SOURCES_CONTENTS_SIGHTINGS_H
#define CK_SOURCES_CONTENTS_SIGHTINGS_H

#include "checker/ledger/ledger.h"
#include "checker/sources/contents/tally.h"

enum {
    CK_SCREENED_AT_ONCE = 8,
    CK_SCREEN_THREADS = 256,
    CK_FIRST_PATTERN_OF_A_DOUBLE = 8, // of those that ck_nan_pattern() gives

    // The probe's argument is the table's address, with the operation's number above it.
    CK_NUMBER_SHIFT = 48,
    CK_NUMBERS = 1 << (64 - CK_NUMBER_SHIFT),
    CK_TELLS_TOUCHES = 1, // below it
};

typedef enum {
    CK_FOUND_AFTER, // by a screen, as is the next
    CK_FOUND_BEFORE,
    CK_LOADED, // or an infinity
    CK_STORED,
    CK_FIRST_LOAD, // of that instruction, whatever its value
    CK_FIRST_STORE,
    CK_STORE_TO_WATCHED,
} ck_sighting_kind;

typedef struct {
    ck_word address;
    ck_word bits; // of the number; or from a screen, of the eight bytes around it
    ck_word pc;
    unsigned block;
    unsigned short thread;
    unsigned short number;
    unsigned char kind;
    unsigned char bytes;   // of the number
    unsigned char word;    // its place in the access
    bool is_likely_chance; // the lower half of a double
    unsigned is_ready;
} ck_sighting;

// In pinned host memory.
typedef struct {
    ck_sighting items[CK_MOST_SIGHTINGS];
    unsigned screens_begun;
    unsigned has_overflowed;
} ck_sightings;

// In device memory.
typedef struct {
    ck_word told[2 * CK_MOST_SIGHTINGS];
    ck_tally tallies[CK_TALLIES];
    ck_sightings *sightings;
    ck_word watched; // an address
    unsigned count;
    unsigned screens_begun;
} ck_inspection_table;

typedef struct {
    ck_word start;
    ck_word end;
    ck_word key; // of the line and the buffer
} ck_screened;

typedef struct {
    ck_screened arrays[CK_SCREENED_AT_ONCE];
    unsigned number;
    unsigned kind;
} ck_screen;

// Arithmetic makes only these few of the patterns of a NaN, and integers such as -1 have others.
// Returns a bit for each, or 0. `place` is that of `word` in `pair`.
CK_INLINE unsigned ck_nan_pattern(ck_word pair, unsigned place) {
    const unsigned word = pair >> 32 * place;
    if (word == 0x7fffffff) {
        return 1; // a GPU's float, and also INT_MAX
    }
    if (word << 1 == 0xff800000) {
        return word >> 31 ? 2 : 4;
    }
    if (place == 1 && pair << 1 == 0xfff0ULL << 48) {
        return word >> 31 ? 8 : 16;
    }
    if (word == CK_SIGNALLING_POISON) {
        return 64;
    }
    return word == CK_POISON ? 32 : 0;
}

// The lower half of a double, or an integer, may have the pattern of a float's NaN by chance.
CK_INLINE int ck_type_around(const ck_word *pairs, long count, long place) {
    ck_word votes[3] = {0};
    for (long i = place < 32 ? 0 : place - 32; i < place + 32 && i < count; i++) {
        const int vote = (pairs[i] & 0x7fffffff7fffffff) == 0 ? -1 : ck_vote_of(pairs[i]);
        votes[CK_AS_DOUBLES] += vote == CK_AS_DOUBLES;
        votes[CK_AS_FLOATS] += vote == CK_AS_FLOATS;
        votes[CK_AS_NEITHER] += vote == CK_AS_NEITHER;
    }
    return votes[CK_AS_DOUBLES] + votes[CK_AS_FLOATS] > 0 ? ck_type_by_votes(votes) : CK_AS_NEITHER;
}

#ifdef __CUDA__
CK_INLINE bool ck_is_untold(ck_inspection_table *table, ck_word key) {
    unsigned slot = (unsigned)(key * 0x9e3779b97f4a7c15ULL >> 32);
    for (int tries = 0; tries < CK_CHUNKS_TRIED; tries++) {
        ck_word *told = &table->told[(slot + tries) % (2 * CK_MOST_SIGHTINGS)];
        const ck_word owner = *told != 0 ? *told : __sync_val_compare_and_swap(told, 0, key);
        if (owner == 0 || owner == key) {
            return owner == 0;
        }
    }
    return false;
}

CK_INLINE void ck_tell_sighting(ck_inspection_table *table, ck_sighting sighting) {
    const unsigned place = __atomic_fetch_add(&table->count, 1, __ATOMIC_RELAXED);
    if (place >= CK_MOST_SIGHTINGS) {
        CK_FRESH(table->sightings->has_overflowed) = 1;
        return;
    }
    table->sightings->items[place] = sighting;
    __nvvm_membar_sys();
    CK_FRESH(table->sightings->items[place].is_ready) = 1;
}
#endif

#endif
