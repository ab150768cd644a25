// A set of addresses: a run of bytes, repeated along up to four dimensions.
#ifndef CK_ENGINE_SPAN_H
#define CK_ENGINE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CK_MOST_DIMENSIONS = 4
};

typedef struct {
    int64_t start;
    int64_t width; // of a run; 0 for the empty set
    int dimensions;
    int64_t count[CK_MOST_DIMENSIONS];
    int64_t stride[CK_MOST_DIMENSIONS];
} ck_span;

typedef enum {
    CK_APART,
    CK_UNDECIDED, // their bounds overlap, and the search for a shared byte took too long
    CK_SHARED,
} ck_overlap;

static inline int64_t ck_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t ck_greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

ck_span ck_span_of(int64_t start, int64_t bytes);

// `span`, `count` times. Only the size of `stride` matters, as in BLAS.
ck_span ck_span_repeat(ck_span span, int64_t count, int64_t stride);

// One past the last byte.
int64_t ck_span_end(const ck_span *span);

bool ck_span_equal(const ck_span *a, const ck_span *b);
ck_overlap ck_span_overlap(const ck_span *a, const ck_span *b);

// The runs are numbered from 0.
int64_t ck_span_runs(const ck_span *span);
int64_t ck_span_run_start(const ck_span *span, int64_t run);

#endif
