#include "checker/sources/footprint/runs.h"

#include "checker/sources/footprint/habits.h"

// Writes come first, since a kernel may read back what it has written.
static const struct {
    ck_mode mode;
    int flags;
} meanings[CK_SHADOW_MODES] = {
    [CK_SHADOW_READ] = {CK_READ, CK_DELIBERATE},
    [CK_SHADOW_WRITE] = {CK_WRITE, CK_ALSO_READS},
    [CK_SHADOW_ATOMIC] = {CK_ATOMIC, 0},
};

static int compare_records(const void *left, const void *right) {
    const ck_record *a = left;
    const ck_record *b = right;
    if (a->fields.mode != b->fields.mode) {
        return (int)b->fields.mode - (int)a->fields.mode;
    }
    return (a->fields.start > b->fields.start) - (a->fields.start < b->fields.start);
}

static ck_piece piece_of(ck_record record) {
    const ck_span run = ck_span_of((int64_t)record.fields.start, (int64_t)record.fields.width);
    const ck_span runs =
        ck_span_repeat(run, (int64_t)record.fields.count, (int64_t)record.fields.stride);
    return (ck_piece){runs, record.fields.kind == CK_RECORD_SOME};
}

static bool is_run(const ck_piece *piece) {
    return !piece->partial && piece->span.dimensions == 0;
}

// Joins the runs that pages have cut. Returns whether `next` has become a part of `last`.
static bool join_runs(ck_piece *last, const ck_piece *next) {
    if (!is_run(last) || !is_run(next) || next->span.start > ck_span_end(&last->span)) {
        return false;
    }
    last->span.width = ck_greatest(last->span.width, ck_span_end(&next->span) - last->span.start);
    return true;
}

// Carries a series of equal runs on, from one page into the next.
static bool join_series(ck_piece *last, const ck_piece *next) {
    ck_span *series = &last->span;
    const ck_span *more = &next->span;
    const bool fits = !last->partial && !next->partial && series->dimensions == 1 &&
                      more->width == series->width &&
                      more->start == series->start + series->count[0] * series->stride[0] &&
                      (more->dimensions == 0 || more->stride[0] == series->stride[0]);
    if (fits) {
        series->count[0] += more->dimensions == 0 ? 1 : more->count[0];
    }
    return fits;
}

static int join_all_series(ck_piece *pieces, int count) {
    int kept = 1;
    for (int i = 1; i < count; i++) {
        if (!join_series(&pieces[kept - 1], &pieces[i])) {
            pieces[kept++] = pieces[i];
        }
    }
    return kept;
}

// Only the start is struck out, so that the end still tells the block.
static void strike_out_written(ck_reach reach, ck_bytes bytes) {
    for (int i = 0; i < reach.count; i++) {
        const ck_piece block = {.span = ck_span_of_range(reach.items[i])};
        if (block.span.start != 0 &&
            ck_bytes_meet((ck_bytes){&block, 1}, bytes).overlap != CK_APART) {
            reach.items[i].start = 0;
        }
    }
}

void ck_runs_emit(ck_records records, ck_access kernel, ck_reach reach, ck_place *place) {
    static CK_LIST(ck_piece) pieces;
    if (records.count > 0) {
        qsort(records.items, records.count, sizeof *records.items, compare_records);
    }
    for (int next = 0; next < records.count;) {
        const int mode = records.items[next].fields.mode;
        pieces.count = 0;
        for (; next < records.count && records.items[next].fields.mode == mode; next++) {
            const ck_piece piece = piece_of(records.items[next]);
            if (pieces.count == 0 || !join_runs(&pieces.items[pieces.count - 1], &piece)) {
                CK_APPEND(pieces, piece);
            }
        }
        ck_event event = {CK_FOOTPRINT, .access = kernel};
        event.access.mode = meanings[mode].mode;
        event.access.flags |= meanings[mode].flags;
        event.access.bytes = (ck_bytes){pieces.items, join_all_series(pieces.items, pieces.count)};
        ck_habit_learn(kernel.site, event.access.bytes, reach);
        if (mode != CK_SHADOW_READ) {
            strike_out_written(reach, event.access.bytes);
        }
        ck_place_add(place, &event);
    }
    // A block that it was given and not seen to write may be written by a bulk copy or a child
    // kernel.
    for (int i = 0; i < reach.count; i++) {
        if (reach.items[i].start != 0) {
            ck_place_add(place, &(ck_event){CK_ESCAPE, .escape.address = reach.items[i].start});
        }
    }
}
