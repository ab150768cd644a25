// Each word of memory has a cell, with up to four earlier accesses that start there.
#ifndef CK_CELLS_CELLS_H
#define CK_CELLS_CELLS_H

#include "checker/cells/shared.h"

enum {
    CK_CELL_SLOTS = 4, // they fill in turn, so none is in use after a free one
    CK_CELLS_OF_A_CHUNK = CK_CHUNK_BYTES / CK_CELL_SLOTS / sizeof(ck_use),
    CK_CHUNK_REACH = CK_CELLS_OF_A_CHUNK * CK_WORD_BYTES,
    CK_VECTOR_WORDS = 4,
    CK_VECTORS = CK_CELLS_OF_A_CHUNK / CK_VECTOR_WORDS,
    CK_NO_SLOT = -1,
};

// A cell is known by its first slot. A warp's lanes should go to neighbouring slots, whatever the
// width of its access. So a chunk has all first slots and then all second ones, and among those the
// first words of all vectors and then the second ones.
typedef ck_use ck_cell;

CK_INLINE ck_word *ck_slot_of(ck_cell *cell, int slot) {
    const int place = slot * CK_CELLS_OF_A_CHUNK;
    return &cell[place].word;
}

CK_INLINE ck_use ck_use_in(ck_cell *cell, int slot) {
    ck_use use;
    use.word = CK_FRESH(*ck_slot_of(cell, slot));
    return use;
}

CK_INLINE unsigned ck_word_in_chunk(ck_word address) {
    return (unsigned)address % CK_CHUNK_REACH / CK_WORD_BYTES;
}

CK_INLINE unsigned ck_place_of(unsigned word) {
    return word % CK_VECTOR_WORDS * CK_VECTORS + word / CK_VECTOR_WORDS;
}

CK_INLINE ck_cell *ck_cell_in(char *chunk, unsigned word) {
    return (ck_cell *)chunk + ck_place_of(word);
}

// Its number in its chunk.
CK_INLINE unsigned ck_word_of(const ck_cell *cell) {
    const unsigned place = (unsigned)(ck_word)cell % CK_CHUNK_BYTES / sizeof *cell;
    return place % CK_VECTORS * CK_VECTOR_WORDS + place / CK_VECTORS;
}

// NULL where there is no room. The chunk gets `width` as a tag.
CK_OUTLINE ck_cell *ck_find_cell(ck_word launch, ck_word address, unsigned width) {
    const bool is_shared = address >= CK_IN_SHARED;
    const ck_word place = is_shared ? ck_in_all_shared((unsigned)address) : address;
    const unsigned word = ck_word_in_chunk(place);
    const ck_word offset =
        place / CK_CHUNK_REACH * CK_CHUNK_BYTES + ck_place_of(word) * sizeof(ck_use);
    return (ck_cell *)ck_find_state(launch, is_shared ? CK_SHARED_SPACE : CK_GLOBAL_SPACE, offset,
                                    width);
}

CK_INLINE unsigned ck_digest(ck_word use) {
    return (unsigned)use * CK_GOLDEN + (unsigned)(use >> 32);
}

// What an access has seen in its cell.
typedef struct {
    bool has_conflict; // with a use that may race with it, and that no sync orders
    int slot;          // that it should take
    ck_word old;       // in that slot
    unsigned sum;      // of all slots
} ck_survey;

// Of accesses that are alike and unordered, the two farthest apart are enough: whatever follows
// both of them follows the rest.
CK_INLINE ck_survey ck_survey_cell(ck_warp *warp, ck_cell *cell, ck_use use) {
    enum {
        UNORDERED,
        ORDERED,
        FREE,
        NEAREST,
        NEEDLESS
    };
    ck_survey survey = {false, CK_NO_SLOT, 0, 0};
    int best = ck_stores(use) ? UNORDERED - 1 : UNORDERED;
    bool is_needed = true;
    bool has_peer = false;
    ck_use peer = use;
    for (int i = 0; i < CK_CELL_SLOTS; i++) {
        use = ck_use_from(use.word);
        const ck_use other = ck_use_in(cell, i);
        int worth = FREE;
        if (other.word == use.word) {
            is_needed = false;
        } else if (other.word != 0 && ck_follows(warp, use, other)) {
            worth = ck_stands_for(use, other) ? NEEDLESS : ORDERED;
        } else if (other.word != 0) {
            survey.has_conflict |= ck_may_race(other, use) && ck_overlap(other, use);
            const bool is_alike = ck_are_alike(other, use);
            worth = is_alike && has_peer ? NEAREST : UNORDERED;
            is_needed &=
                worth != NEAREST || ck_distance_of(peer, use) > ck_distance_of(peer, other);
            peer = is_alike && !has_peer ? other : peer;
            has_peer |= is_alike;
        }
        if (worth > best) {
            best = worth;
            survey.slot = i;
            survey.old = other.word;
        }
        survey.sum += ck_digest(other.word);
        if (other.word == 0) {
            break;
        }
    }
    survey.slot = is_needed ? survey.slot : CK_NO_SLOT;
    return survey;
}

CK_INLINE unsigned ck_sum_of(ck_cell *cell) {
    return ck_digest(ck_use_in(cell, 0).word) + ck_digest(ck_use_in(cell, 1).word) +
           ck_digest(ck_use_in(cell, 2).word) + ck_digest(ck_use_in(cell, 3).word);
}

// Puts the use into a cell that has others, if it is needed there. With `stops`, this returns false
// at a conflict, and leaves the cell as it is. Two threads may take different slots at once. Then
// one finds that the sum has changed, and looks again.
CK_OUTLINE bool ck_enter(ck_warp *warp, ck_cell *cell, ck_word word, bool stops) {
    const ck_use use = ck_use_from(word);
    for (int tries = 0; tries < CK_SWAPS_TRIED; tries++) {
        const ck_survey survey = ck_survey_cell(warp, cell, use);
        if (stops && survey.has_conflict) {
            return false;
        }
        if (survey.slot == CK_NO_SLOT) {
            break;
        }
        const unsigned sum = survey.sum - ck_digest(survey.old) + ck_digest(use.word);
        if (ck_swap_if(ck_slot_of(cell, survey.slot), survey.old, use.word) == survey.old &&
            ck_sum_of(cell) == sum) {
            break;
        }
    }
    return true;
}

CK_INLINE bool ck_enters_first(ck_cell *cell, ck_word use) {
    ck_word *first = ck_slot_of(cell, 0);
    return *first == 0 && ck_swap_if(first, 0, use) == 0;
}

// Whoever stores to a place that two blocks have read will meet one of them. It doesn't matter if
// this sees an old copy in a cache, which makes data that all threads read cheap.
CK_INLINE bool ck_is_widely_read(ck_cell *cell, ck_use use) {
    const ck_use a = *cell;
    if (ck_mode_of(use) != CK_LOADS || !ck_are_alike(a, use)) {
        return false;
    }
    ck_use b;
    b.word = *ck_slot_of(cell, 1);
    return ck_are_alike(b, use) && ck_distance_of(a, b) == CK_TWO_BLOCKS &&
           *ck_slot_of(cell, 2) == 0;
}

#endif
