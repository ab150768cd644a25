// The bytes in which memory differs from an earlier copy of it.
#ifndef CK_SOURCES_HOST_CHANGES_H
#define CK_SOURCES_HOST_CHANGES_H

#include "checker/engine/bytes.h"
#include "checker/engine/memory.h"

typedef CK_LIST(ck_piece) ck_pieces;

// Appends some of the bytes in `range`, which lies in one page, that differ from `before` and also
// from `other`, which may be NULL. Both start where the range does. A regular pattern is given in
// full. Returns whether any byte differs from `before`.
bool ck_changes_add(ck_pieces *pieces, ck_range range, const char *before, const char *other);

// Sorts them, and joins runs that overlap.
ck_bytes ck_pieces_tidy(ck_pieces *pieces);

#endif
