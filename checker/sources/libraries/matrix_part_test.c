// Triangles and bands, against the places that BLAS gives their elements.
#include "checker/sources/libraries/matrix_part.h"
#include "offload/testing.h"

enum {
    ELEMENT = 2,
    LARGEST = 7,
    LEADING = 2 * LARGEST,
    MATRICES = 2,
    BYTES = ELEMENT * LEADING * LARGEST * MATRICES,
};

typedef enum {
    UNUSED,
    PERHAPS,
    USED,
} use;

static void mark_by_definition(const ck_matrix_part *part, use bytes[BYTES]) {
    int64_t packed = 0;
    for (int64_t j = 0; j < part->columns * part->matrices; j++) {
        const int64_t column = j % part->columns;
        for (int64_t row = 0; row < part->rows; row++) {
            int64_t place = j * LEADING + row;
            if (part->storage == CK_STORED_AS_BAND) {
                place += ck_greatest(part->above, 0) - column;
            } else if (part->storage == CK_STORED_PACKED) {
                place = packed;
                packed += part->above > 0 ? row <= column : row >= column;
            }
            if (row - column <= part->below && column - row <= part->above) {
                bytes[ELEMENT * place] = USED;
                bytes[ELEMENT * place + 1] =
                    part->has_real_diagonal && row == column ? UNUSED : USED;
            }
        }
    }
}

static void mark_pieces(const ck_matrix_part *part, int strips, use bytes[BYTES]) {
    const ck_span bounds = ck_matrix_part_bounds(part, 0);
    ck_piece_list pieces = {0};
    ck_matrix_part_add(&pieces, part, 0, strips);
    for (int i = 0; i < pieces.count; i++) {
        const ck_span *span = &pieces.items[i].span;
        const use given = pieces.items[i].partial ? PERHAPS : USED;
        EXPECT(span->start >= 0 && ck_span_end(span) <= ck_span_end(&bounds));
        for (int64_t k = 0; k < ck_span_runs(span) * span->width; k++) {
            use *byte = &bytes[ck_span_run_start(span, k / span->width) + k % span->width];
            *byte = given > *byte ? given : *byte;
        }
    }
    free(pieces.items);
}

static void compare(ck_matrix_part part) {
    part.element = ELEMENT;
    part.leading = LEADING;
    part.matrices = part.storage == CK_STORED_IN_FULL ? MATRICES : 1;
    use wanted[BYTES] = {0};
    mark_by_definition(&part, wanted);
    for (int strips = 1; strips <= part.columns; strips++) {
        use given[BYTES] = {0};
        mark_pieces(&part, strips, given);
        for (int i = 0; i < BYTES; i++) {
            EXPECT(given[i] == wanted[i] || (given[i] == PERHAPS && strips < part.columns));
        }
    }
}

static void compare_triangles(ck_matrix_storage storage, int size, int diagonals) {
    for (int inner = -1; inner <= 0; inner++) {
        for (int is_real = 0; is_real <= 1; is_real++) {
            ck_matrix_part part = {storage,         .rows = size,
                                   .columns = size, .below = diagonals,
                                   .above = inner,  .has_real_diagonal = is_real};
            compare(part);
            part.below = inner;
            part.above = diagonals;
            compare(part);
        }
    }
}

int main(void) {
    for (int columns = 1; columns <= LARGEST; columns++) {
        compare_triangles(CK_STORED_IN_FULL, columns, columns);
        compare_triangles(CK_STORED_PACKED, columns, columns);
        for (int k = 0; k < LARGEST; k++) {
            compare_triangles(CK_STORED_AS_BAND, columns, k);
            for (int rows = 1; rows <= LARGEST; rows++) {
                compare((ck_matrix_part){CK_STORED_AS_BAND, .rows = rows, .columns = columns,
                                         .below = k, .above = (k + rows) % 4});
                compare((ck_matrix_part){CK_STORED_IN_FULL, .rows = rows, .columns = columns,
                                         .below = rows, .above = -1});
            }
        }
    }
    return 0;
}
