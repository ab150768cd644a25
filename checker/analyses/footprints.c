#include "checker/analyses/footprints.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/validity.h"
#include "checker/engine/memory.h"

static CK_LIST(ck_piece) share;
static bool is_unsure; // whether the footprint has any more of this buffer

// Those of the latest kernel, which come before its reads.
static CK_LIST(ck_piece) atomics;
static uint64_t atomics_operation;

static void note_atomics(const ck_access *footprint) {
    if (footprint->operation != atomics_operation) {
        atomics_operation = footprint->operation;
        atomics.count = 0;
    }
    if (footprint->mode == CK_ATOMIC) {
        for (int i = 0; i < footprint->bytes.count; i++) {
            CK_APPEND(atomics, footprint->bytes.items[i]);
        }
        ck_pieces_sort(atomics.items, atomics.count);
    }
}

// An update with no instruction of its own is a loop that loads the number and then swaps it.
static bool may_start_a_swap(const ck_access *access) {
    return access->mode == CK_READ && atomics.count > 0 &&
           ck_bytes_meet(access->bytes, (ck_bytes){atomics.items, atomics.count}).overlap !=
               CK_APART;
}

static void add_run(int64_t start, int64_t width, ck_range within, bool partial) {
    const ck_range run = {ck_greatest(start, within.start), ck_least(start + width, within.end)};
    if (run.start < run.end) {
        CK_APPEND(share, ((ck_piece){ck_span_of_range(run), partial}));
    }
}

static void add_runs(const ck_span *span, ck_range within) {
    const int64_t stride = span->stride[0];
    const int64_t first = ck_greatest(within.start - span->start, 0) / stride;
    const int64_t last = ck_least((within.end - 1 - span->start) / stride, span->count[0] - 1);
    add_run(span->start + first * stride, span->width, within, false);
    if (last > first + 1) {
        const ck_span second = ck_span_of(span->start + (first + 1) * stride, span->width);
        CK_APPEND(share, ((ck_piece){ck_span_repeat(second, last - first - 1, stride)}));
    }
    if (last > first) {
        add_run(span->start + last * stride, span->width, within, false);
    }
}

// A partial piece is known to touch only the buffer in which it starts.
static void add_part(const ck_piece *piece, ck_range within) {
    const ck_span *span = &piece->span;
    if (span->start >= within.start && ck_span_end(span) <= within.end) {
        CK_APPEND(share, *piece);
    } else if (piece->partial && span->start < within.start) {
        is_unsure = true;
    } else if (span->dimensions == 0) {
        add_run(span->start, span->width, within, piece->partial);
    } else {
        add_runs(span, within);
    }
}

void ck_footprint_split(const ck_access *footprint, void (*judge)(const ck_access *)) {
    const ck_bytes bytes = footprint->bytes;
    int64_t done = INT64_MIN;
    note_atomics(footprint);
    for (int first = 0; first < bytes.count;) {
        ck_range rest = ck_range_of_span(&bytes.items[first].span);
        rest.start = ck_greatest(rest.start, done);
        const ck_buffer *buffer = ck_buffer_first_in(rest);
        if (buffer == NULL) {
            first++;
            continue;
        }
        const ck_range within = buffer->allocation.range;
        share.count = 0;
        is_unsure = false;
        for (int i = first; i < bytes.count && bytes.items[i].span.start < within.end; i++) {
            add_part(&bytes.items[i], within);
            first = i;
        }
        done = within.end;
        if (is_unsure && footprint->mode != CK_READ) {
            const ck_piece whole = {ck_span_of_range(within)};
            ck_validity_write(&(ck_access){.bytes = {&whole, 1}}, CK_MAY_WRITE_ANYTHING);
        }
        if (share.count > 0 && !buffer->is_ending) {
            ck_access access = *footprint;
            access.bytes = (ck_bytes){share.items, share.count};
            access.flags |= may_start_a_swap(&access) ? CK_ATOMIC_LOAD : 0;
            judge(&access);
        }
    }
}
