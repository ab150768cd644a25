// The bytes of one access: any number of spans, each used in full or in part.
#ifndef CK_ENGINE_BYTES_H
#define CK_ENGINE_BYTES_H

#include "checker/engine/span.h"

typedef struct {
    int64_t start;
    int64_t end;
} ck_range;

#define CK_EVERYWHERE ((ck_range){INT64_MIN, INT64_MAX})

typedef struct {
    ck_span span;
    bool partial; // at least one of its bytes is used, but which is not known
} ck_piece;

// The pieces are not empty, and are sorted by their starts.
typedef struct {
    const ck_piece *items;
    int count;
} ck_bytes;

typedef struct {
    ck_overlap overlap;
    ck_range range; // holds the bytes that both use, or else those that both may use
} ck_meeting;

static inline int64_t ck_range_size(ck_range range) {
    return range.start < range.end ? range.end - range.start : 0;
}

// The bytes that both have. An empty result may end before it starts.
static inline ck_range ck_range_within(ck_range range, ck_range bounds) {
    return (ck_range){ck_greatest(range.start, bounds.start), ck_least(range.end, bounds.end)};
}

static inline ck_range ck_range_shifted(ck_range range, int64_t offset) {
    return (ck_range){range.start + offset, range.end + offset};
}

static inline bool ck_range_has(ck_range range, int64_t address) {
    return range.start <= address && address < range.end;
}

ck_span ck_span_of_range(ck_range range);
ck_range ck_range_of_span(const ck_span *span);

void ck_pieces_sort(ck_piece *pieces, int count);

// The copy's `items` are to be freed.
ck_bytes ck_bytes_copy(ck_bytes bytes);
ck_bytes ck_bytes_shifted(ck_bytes bytes, int64_t offset);

ck_range ck_bytes_range(ck_bytes bytes);
bool ck_bytes_equal(ck_bytes a, ck_bytes b);
ck_meeting ck_bytes_meet(ck_bytes a, ck_bytes b);

#endif
