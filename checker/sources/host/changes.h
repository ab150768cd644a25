// The bytes in which memory differs from an earlier copy of it.
#ifndef CK_SOURCES_HOST_CHANGES_H
#define CK_SOURCES_HOST_CHANGES_H

#include "checker/engine/memory.h"
#include "checker/events/event.h"

typedef CK_LIST(ck_piece) ck_pieces;

// Appends the bytes in `range`, which lies in one page, whose values `now` differ from `before` and
// also from `other`, which may be NULL. All start where the range does. Returns false if their
// pattern was so irregular that some are left out.
bool ck_changes_add(ck_pieces *pieces, ck_range range, const char *now, const char *before,
                    const char *other);

// The same for a whole page and with no other copy, in aligned words of `width` bytes.
void ck_changes_add_words(ck_pieces *pieces, int64_t page, const char *before, int width);

// Sorts them, and joins runs that overlap.
ck_bytes ck_pieces_tidy(ck_pieces *pieces);

// Emits them, moved by `offset`, as an event about values. The list is then empty.
void ck_pieces_emit(ck_pieces *pieces, ck_event_kind kind, int site, int64_t offset);

#endif
