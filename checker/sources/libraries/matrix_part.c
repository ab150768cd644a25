#include "checker/sources/libraries/matrix_part.h"

static int64_t packed_elements(const ck_matrix_part *part) {
    return part->columns * (part->columns + 1) / 2;
}

ck_span ck_matrix_part_bounds(const ck_matrix_part *part, int64_t start) {
    if (part->storage == CK_STORED_PACKED) {
        return ck_span_of(start, packed_elements(part) * part->element);
    }
    const int64_t diagonals = ck_greatest(part->below, 0) + ck_greatest(part->above, 0) + 1;
    const int64_t rows = part->storage == CK_STORED_AS_BAND ? diagonals : part->rows;
    return ck_span_repeat(ck_span_of(start, rows * part->element), part->columns * part->matrices,
                          part->leading * part->element);
}

// Where row 0 would lie, from the start of the stored column.
static int64_t shift_of(const ck_matrix_part *part, int64_t column) {
    return part->storage == CK_STORED_AS_BAND ? ck_greatest(part->above, 0) - column : 0;
}

static int64_t start_of(const ck_matrix_part *part, int64_t column) {
    if (part->storage != CK_STORED_PACKED) {
        return column * part->leading;
    }
    return part->above > 0 ? column * (column + 1) / 2 : column * (2 * part->rows - column - 1) / 2;
}

// The places that are used in the stored column. Both ends move one way only, from left to right.
static ck_range used_in(const ck_matrix_part *part, int64_t column) {
    const ck_range rows = {ck_greatest(column - part->above, 0),
                           ck_least(column + part->below + 1, part->rows)};
    return ck_range_shifted(rows, shift_of(part, column));
}

static void add(ck_piece_list *pieces, ck_piece piece) {
    ck_piece none = {0};
    ck_piece *last = pieces->count > 0 ? &pieces->items[pieces->count - 1] : &none;
    const bool continues = pieces->count > 0 && last->partial == piece.partial &&
                           last->span.dimensions == 0 && piece.span.dimensions == 0 &&
                           ck_span_end(&last->span) == piece.span.start;
    if (continues) {
        last->span.width += piece.span.width;
    } else if (piece.span.width > 0) {
        CK_APPEND(*pieces, piece);
    }
}

static ck_span block_of(const ck_matrix_part *part, int64_t start, ck_range places,
                        ck_range columns) {
    const int64_t first = start + (start_of(part, columns.start) + places.start) * part->element;
    return ck_span_repeat(ck_span_of(first, ck_range_size(places) * part->element),
                          ck_range_size(columns), part->leading * part->element);
}

static void add_strip(ck_piece_list *pieces, const ck_matrix_part *part, int64_t start,
                      ck_range columns) {
    const ck_range left = used_in(part, columns.start);
    const ck_range right = used_in(part, columns.end - 1);
    const ck_range all = {ck_least(left.start, right.start), ck_greatest(left.end, right.end)};
    const ck_range common = ck_range_within(left, right);
    if (ck_range_size(common) == 0 && ck_range_size(columns) > 1) {
        add(pieces, (ck_piece){block_of(part, start, all, columns), true});
        return;
    }
    const ck_range top = {all.start, common.start};
    const ck_range bottom = {common.end, all.end};
    add(pieces, (ck_piece){block_of(part, start, top, columns), true});
    add(pieces, (ck_piece){block_of(part, start, common, columns)});
    add(pieces, (ck_piece){block_of(part, start, bottom, columns), true});
}

static void add_real_diagonal(ck_piece_list *pieces, const ck_matrix_part *part, int64_t start,
                              ck_range columns) {
    const int64_t place =
        start_of(part, columns.start) + shift_of(part, columns.start) + columns.start;
    const int64_t step = part->leading + (part->storage == CK_STORED_IN_FULL);
    const ck_span first = ck_span_of(start + place * part->element, part->element / 2);
    add(pieces, (ck_piece){ck_span_repeat(first, ck_range_size(columns), step * part->element)});
}

void ck_matrix_part_add(ck_piece_list *pieces, const ck_matrix_part *part, int64_t start,
                        int64_t strips) {
    const int64_t width = (part->columns + strips - 1) / strips;
    const bool has_diagonal = part->below >= 0 && part->above >= 0;
    const bool splits_diagonal = part->has_real_diagonal && has_diagonal;
    if (part->storage == CK_STORED_PACKED && (width > 1 || (has_diagonal && !splits_diagonal))) {
        add(pieces,
            (ck_piece){ck_matrix_part_bounds(part, start), !has_diagonal || splits_diagonal});
        return;
    }
    ck_matrix_part rest = *part;
    if (splits_diagonal) {
        *(rest.below == 0 ? &rest.below : &rest.above) = -1;
    }
    for (int64_t matrix = 0; matrix < part->matrices; matrix++) {
        for (int64_t column = 0; column < part->columns; column += width) {
            const ck_range columns = {column, ck_least(column + width, part->columns)};
            add_strip(pieces, &rest, start, columns);
            if (splits_diagonal) {
                add_real_diagonal(pieces, part, start, columns);
            }
        }
        start += part->columns * part->leading * part->element;
    }
}
