#include "checker/sources/mpi/layout.h"

static bool is_run(const ck_piece *piece) {
    return piece->span.dimensions == 0 && !piece->partial;
}

static bool absorb(ck_piece *last, const ck_piece *next) {
    const bool touches = is_run(last) && is_run(next) && last->span.start <= next->span.start &&
                         next->span.start <= ck_span_end(&last->span);
    if (touches) {
        last->span.width =
            ck_greatest(last->span.width, ck_span_end(&next->span) - last->span.start);
    }
    return touches;
}

static ck_range range_of(const ck_layout *layout) {
    ck_range range = {INT64_MAX, INT64_MIN};
    for (int i = 0; i < layout->count; i++) {
        range.start = ck_least(range.start, layout->items[i].span.start);
        range.end = ck_greatest(range.end, ck_span_end(&layout->items[i].span));
    }
    return range;
}

// Once full, the last piece grows around all that is added, and ck_layout_tidy does the rest.
void ck_layout_add(ck_layout *layout, ck_piece piece) {
    if (piece.span.width == 0 ||
        (layout->count > 0 && absorb(&layout->items[layout->count - 1], &piece))) {
        return;
    }
    if (layout->count <= CK_MOST_LAYOUT_PIECES) {
        CK_APPEND(*layout, piece); // NOLINT(clang-analyzer-core.NullDereference)
        return;
    }
    ck_piece *last = &layout->items[layout->count - 1];
    const ck_range both = {ck_least(last->span.start, piece.span.start),
                           ck_greatest(ck_span_end(&last->span), ck_span_end(&piece.span))};
    *last = (ck_piece){ck_span_of_range(both), .partial = true};
}

// Taking the strides from the shortest up lets the columns of a matrix add up to one run.
static ck_span repeated(const ck_span *span, int64_t count, int64_t stride) {
    ck_span result = ck_span_of(span->start, span->width);
    int i = 0;
    for (; i < span->dimensions && span->stride[i] < stride; i++) {
        result = ck_span_repeat(result, span->count[i], span->stride[i]);
    }
    result = ck_span_repeat(result, count, stride);
    for (; i < span->dimensions; i++) {
        result = ck_span_repeat(result, span->count[i], span->stride[i]);
    }
    return result;
}

static void add_copies_of_piece(ck_layout *layout, ck_piece piece, ck_copies copies) {
    piece.span.start += copies.offset;
    if (piece.span.dimensions == CK_MOST_DIMENSIONS && copies.count > CK_MOST_LAYOUT_PIECES) {
        ck_give_up(CK_ROW_MOST_LAYOUT_PIECES);
        piece = (ck_piece){ck_span_of_range(ck_range_of_span(&piece.span)), .partial = true};
    }
    if (piece.span.dimensions < CK_MOST_DIMENSIONS) {
        piece.span = repeated(&piece.span, copies.count, copies.stride);
        ck_layout_add(layout, piece);
        return;
    }
    for (int64_t i = 0; i < copies.count; i++) {
        ck_layout_add(layout, piece);
        piece.span.start += copies.stride;
    }
}

void ck_layout_add_copies(ck_layout *layout, const ck_layout *part, ck_copies copies) {
    if (copies.count <= 0 || part->count == 0) {
        return;
    }
    if (copies.stride < 0) {
        copies.offset += (copies.count - 1) * copies.stride;
        copies.stride = -copies.stride;
    }
    for (int i = 0; i < part->count; i++) {
        add_copies_of_piece(layout, part->items[i], copies);
    }
}

void ck_layout_tidy(ck_layout *layout) {
    if (layout->count > CK_MOST_LAYOUT_PIECES) {
        ck_give_up(CK_ROW_MOST_LAYOUT_PIECES);
        layout->items[0] = (ck_piece){ck_span_of_range(range_of(layout)), .partial = true};
        layout->count = 1;
    }
    if (layout->count < 2) {
        return;
    }
    ck_pieces_sort(layout->items, layout->count);
    int kept = 1;
    for (int i = 1; i < layout->count; i++) {
        if (!absorb(&layout->items[kept - 1], &layout->items[i])) {
            layout->items[kept++] = layout->items[i];
        }
    }
    layout->count = kept;
}
