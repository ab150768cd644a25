#include "checker/analyses/bounds.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/findings.h"
#include "checker/ledger/ledger.h"

#include <stdlib.h>

enum {
    WORD = 4,
};

static void report(const ck_access *footprint, const ck_allocation *buffer, const char *kind,
                   int64_t stray) {
    const ck_party origin = {buffer->site, buffer->host != 0 ? "maps" : "allocates"};
    const int64_t start = buffer->range.start;
    const int64_t distance = stray < start ? start - stray : stray + 1 - buffer->range.end;
    if (!(buffer->flags & CK_RECYCLED)) {
        ck_report((ck_finding){
            kind, true, ck_party_of(footprint), origin, {start, start}, distance, .stray = stray});
    }
}

// A partial piece surely has its first and its last byte.
static bool touches(const ck_piece *piece, ck_range range) {
    const ck_range hull = ck_range_of_span(&piece->span);
    const ck_span span = ck_span_of_range(range);
    return piece->partial ? ck_range_has(range, hull.start) || ck_range_has(range, hull.end - 1)
                          : ck_span_overlap(&piece->span, &span) == CK_SHARED;
}

static const ck_allocation *underrun_by(const ck_piece *piece) {
    const int64_t start = piece->span.start;
    const ck_buffer *next = ck_buffer_at(start) == NULL
                                ? ck_buffer_first_in((ck_range){start, start + CK_LONGEST_UNDERRUN})
                                : NULL;
    return next != NULL && next->allocation.margin > 0 ? &next->allocation : NULL;
}

// A GPU updates a char or a short atomically by loading and swapping the word around it.
static bool may_be_word_around(const ck_access *footprint, int64_t edge, int64_t bound) {
    return footprint->mode != CK_WRITE && edge % WORD == 0 && llabs(edge - bound) < WORD;
}

static bool judge_piece(const ck_access *footprint, const ck_piece *piece) {
    const ck_range hull = ck_range_of_span(&piece->span);
    const ck_allocation *next = underrun_by(piece);
    if (next != NULL && !may_be_word_around(footprint, hull.start, next->range.start)) {
        report(footprint, next, "out-of-bounds:before", hull.start);
        return true;
    }
    ck_range rest = hull;
    for (const ck_allocation *left = NULL; (left = ck_buffer_with_margin_in(rest)) != NULL;) {
        const ck_range margin = {left->range.end, left->range.end + left->margin};
        if (touches(piece, margin) && !may_be_word_around(footprint, hull.end, margin.start)) {
            report(footprint, left, "out-of-bounds", hull.end - 1);
            return true;
        }
        rest.start = margin.end;
    }
    return false;
}

// What follows a first overrun may be in any neighbour's margin.
void ck_bounds_judge(const ck_access *footprint) {
    for (int i = 0; i < footprint->bytes.count; i++) {
        if (judge_piece(footprint, &footprint->bytes.items[i])) {
            return;
        }
    }
}
