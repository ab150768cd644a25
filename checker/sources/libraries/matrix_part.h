// The triangle or band of a matrix that a routine refers to.
#ifndef CK_SOURCES_LIBRARIES_MATRIX_PART_H
#define CK_SOURCES_LIBRARIES_MATRIX_PART_H

#include "checker/engine/bytes.h"
#include "checker/engine/memory.h"

typedef enum {
    CK_NO_PART,
    CK_STORED_IN_FULL,
    CK_STORED_AS_BAND, // each diagonal is a row
    CK_STORED_PACKED,  // the columns of a triangle, with no gaps
} ck_matrix_storage;

// It is column-major, and all but `element` count elements.
typedef struct {
    ck_matrix_storage storage;
    int element;
    int64_t rows;
    int64_t columns;
    int64_t leading;
    int64_t below; // diagonals; -1 leaves out the main one too
    int64_t above;
    int64_t matrices;       // that follow one another
    bool has_real_diagonal; // whose imaginary parts are not used
} ck_matrix_part;

typedef CK_LIST(ck_piece) ck_piece_list;

// All that holds the part, or might.
ck_span ck_matrix_part_bounds(const ck_matrix_part *part, int64_t start);

// Adds the part's bytes, taking its columns in up to `strips` groups for each matrix. Where a group
// has several, its ragged ends are partial pieces.
void ck_matrix_part_add(ck_piece_list *pieces, const ck_matrix_part *part, int64_t start,
                        int64_t strips);

#endif
