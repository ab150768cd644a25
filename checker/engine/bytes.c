#include "checker/engine/bytes.h"

#include "checker/engine/memory.h"

#include <string.h>

ck_span ck_span_of_range(ck_range range) {
    return ck_span_of(range.start, range.end - range.start);
}

ck_range ck_range_of_span(const ck_span *span) {
    return (ck_range){span->start, ck_span_end(span)};
}

static int compare_starts(const void *left, const void *right) {
    const int64_t a = ((const ck_piece *)left)->span.start;
    const int64_t b = ((const ck_piece *)right)->span.start;
    return (a > b) - (a < b);
}

void ck_pieces_sort(ck_piece *pieces, int count) {
    qsort(pieces, count, sizeof *pieces, compare_starts);
}

ck_bytes ck_bytes_copy(ck_bytes bytes) {
    const size_t size = bytes.count * sizeof *bytes.items;
    return (ck_bytes){memcpy(ck_allocated(malloc(size)), bytes.items, size), bytes.count};
}

ck_bytes ck_bytes_shifted(ck_bytes bytes, int64_t offset) {
    const ck_bytes copy = ck_bytes_copy(bytes);
    for (int i = 0; i < copy.count; i++) {
        ((ck_piece *)copy.items)[i].span.start += offset;
    }
    return copy;
}

ck_range ck_bytes_range(ck_bytes bytes) {
    ck_range range = ck_range_of_span(&bytes.items[0].span);
    for (int i = 1; i < bytes.count; i++) {
        range.end = ck_greatest(range.end, ck_span_end(&bytes.items[i].span));
    }
    return range;
}

bool ck_bytes_equal(ck_bytes a, ck_bytes b) {
    bool equal = a.count == b.count;
    for (int i = 0; equal && i < a.count; i++) {
        equal = a.items[i].partial == b.items[i].partial &&
                ck_span_equal(&a.items[i].span, &b.items[i].span);
    }
    return equal;
}

static bool covers(const ck_piece *whole, const ck_piece *part) {
    const bool around = whole->span.dimensions == 0 && whole->span.start <= part->span.start &&
                        ck_span_end(&whole->span) >= ck_span_end(&part->span);
    return !whole->partial && (around || ck_span_equal(&whole->span, &part->span));
}

static void add_pair(ck_meeting *meeting, const ck_piece *a, const ck_piece *b) {
    ck_overlap overlap = ck_span_overlap(&a->span, &b->span);
    if (overlap == CK_SHARED && (a->partial || b->partial) && !covers(a, b) && !covers(b, a)) {
        overlap = CK_UNDECIDED;
    }
    const ck_range both = {ck_greatest(a->span.start, b->span.start),
                           ck_least(ck_span_end(&a->span), ck_span_end(&b->span))};
    if (overlap > meeting->overlap) {
        *meeting = (ck_meeting){overlap, both};
    } else if (overlap == meeting->overlap && overlap != CK_APART) {
        meeting->range.start = ck_least(meeting->range.start, both.start);
        meeting->range.end = ck_greatest(meeting->range.end, both.end);
    }
}

ck_meeting ck_bytes_meet(ck_bytes a, ck_bytes b) {
    ck_meeting meeting = {CK_APART};
    int first = 0;
    for (int i = 0; i < a.count; i++) {
        const ck_range range = ck_range_of_span(&a.items[i].span);
        while (first < b.count && ck_span_end(&b.items[first].span) <= range.start) {
            first++;
        }
        for (int k = first; k < b.count && b.items[k].span.start < range.end; k++) {
            add_pair(&meeting, &a.items[i], &b.items[k]);
        }
    }
    return meeting;
}
