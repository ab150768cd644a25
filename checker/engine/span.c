#include "checker/engine/span.h"

#include "checker/ledger/ledger.h"

#include <stdlib.h>

// No device has this much memory, and sums of a few such lengths can't overflow.
static const int64_t longest = (int64_t)1 << 52;

ck_span ck_span_of(int64_t start, int64_t bytes) {
    const int64_t width = bytes < longest ? bytes : longest;
    return (ck_span){.start = start, .width = width > 0 ? width : 0};
}

ck_span ck_span_repeat(ck_span span, int64_t count, int64_t stride) {
    if (count <= 0 || span.width == 0) {
        return ck_span_of(span.start, 0);
    }
    stride = stride < -longest ? longest : llabs(stride);
    if (count == 1 || stride == 0) {
        return span;
    }
    if (count - 1 > longest / stride) {
        return ck_span_of(span.start, longest);
    }

    const int last = span.dimensions - 1;
    if (stride <= span.width) {
        span.width += (count - 1) * stride;
    } else if (last >= 0 && stride == span.count[last] * span.stride[last]) {
        span.count[last] *= count;
    } else {
        span.count[span.dimensions] = count;
        span.stride[span.dimensions++] = stride;
    }
    return span;
}

int64_t ck_span_end(const ck_span *span) {
    int64_t end = span->start + span->width;
    for (int i = 0; i < span->dimensions; i++) {
        end += (span->count[i] - 1) * span->stride[i];
    }
    return end;
}

bool ck_span_equal(const ck_span *a, const ck_span *b) {
    bool equal = a->start == b->start && a->width == b->width && a->dimensions == b->dimensions;
    for (int i = 0; equal && i < a->dimensions; i++) {
        equal = a->count[i] == b->count[i] && a->stride[i] == b->stride[i];
    }
    return equal;
}

// Two spans share a byte if some sum of multiples of their strides bridges the gap between their
// starts. Each term is a stride, taken from 0 to `most` times.
typedef struct {
    int terms;
    int64_t stride[2 * CK_MOST_DIMENSIONS]; // falling
    int64_t most[2 * CK_MOST_DIMENSIONS];
    int steps;
} search;

static void add_term(search *sum, int64_t stride, int64_t most) {
    int place = 0;
    while (place < sum->terms && sum->stride[place] > stride) {
        place++;
    }
    if (place < sum->terms && sum->stride[place] == stride) {
        sum->most[place] += most;
        return;
    }
    for (int i = sum->terms++; i > place; i--) {
        sum->stride[i] = sum->stride[i - 1];
        sum->most[i] = sum->most[i - 1];
    }
    sum->stride[place] = stride;
    sum->most[place] = most;
}

// Whether the terms from `first` on can add up to a number from `low` to `high`.
static ck_overlap reach(search *sum, int first, int64_t low, int64_t high) {
    if (first == sum->terms) {
        return low <= 0 && 0 <= high ? CK_SHARED : CK_APART;
    }
    int64_t rest = 0;
    for (int i = first + 1; i < sum->terms; i++) {
        rest += sum->most[i] * sum->stride[i];
    }
    const int64_t stride = sum->stride[first];
    const int64_t least = low > rest ? (low - rest + stride - 1) / stride : 0;
    for (int64_t times = least; times <= sum->most[first] && times * stride <= high; times++) {
        if (++sum->steps > CK_MOST_SEARCH_STEPS) {
            return CK_UNDECIDED;
        }
        const ck_overlap found = reach(sum, first + 1, low - times * stride, high - times * stride);
        if (found != CK_APART) {
            return found;
        }
    }
    return CK_APART;
}

ck_overlap ck_span_overlap(const ck_span *a, const ck_span *b) {
    if (a->width == 0 || b->width == 0 || ck_span_end(a) <= b->start ||
        ck_span_end(b) <= a->start) {
        return CK_APART;
    }
    // Counting b's runs back from its last one makes all terms positive.
    search sum = {0};
    for (int i = 0; i < a->dimensions; i++) {
        add_term(&sum, a->stride[i], a->count[i] - 1);
    }
    for (int i = 0; i < b->dimensions; i++) {
        add_term(&sum, b->stride[i], b->count[i] - 1);
    }
    const int64_t gap = ck_span_end(b) - b->width - a->start;
    return reach(&sum, 0, gap - a->width + 1, gap + b->width - 1);
}

int64_t ck_span_runs(const ck_span *span) {
    int64_t runs = span->width > 0;
    for (int i = 0; i < span->dimensions; i++) {
        runs *= span->count[i];
    }
    return runs;
}

int64_t ck_span_run_start(const ck_span *span, int64_t run) {
    int64_t start = span->start;
    for (int i = 0; i < span->dimensions; i++) {
        start += run % span->count[i] * span->stride[i];
        run /= span->count[i];
    }
    return start;
}
