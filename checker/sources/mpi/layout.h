// The bytes of a datatype or a message, put together from repetitions of smaller layouts.
#ifndef CK_SOURCES_MPI_LAYOUT_H
#define CK_SOURCES_MPI_LAYOUT_H

#include "checker/engine/bytes.h"
#include "checker/engine/memory.h"
#include "checker/ledger/ledger.h"

// Starts as {0}, and its `items` are to be freed. One with over CK_MOST_LAYOUT_PIECES becomes a
// single partial piece.
typedef CK_LIST(ck_piece) ck_layout;

typedef struct {
    int64_t offset; // of the first copy
    int64_t count;
    int64_t stride; // it may be negative
} ck_copies;

void ck_layout_add(ck_layout *layout, ck_piece piece);
void ck_layout_add_copies(ck_layout *layout, const ck_layout *part, ck_copies copies);

// Sorts the pieces, and joins those that touch.
void ck_layout_tidy(ck_layout *layout);

#endif
