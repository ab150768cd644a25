#include "checker/sources/footprint/runs.h"

#include "checker/sources/blocks.h"
#include "offload/random.h"

// Modes for where the kernel also stores, since it may have set the number first. GCC's runtime has
// such atomics in every region.
enum {
    UPDATE_OF_OWN = 2,
    STRONG_READ_OF_OWN = 6,
};

// A read takes what was there before the kernel's writes of the same slot. It may read back what
// the others have made, so they come first.
static const struct {
    int rank;
    ck_mode mode;
    int flags;
} meanings[] = {
    [CK_MARK_UPDATE] = {0, CK_ATOMIC, CK_INCOMING},
    [UPDATE_OF_OWN] = {1, CK_ATOMIC, 0},
    [CK_MARK_STRONG_READ] = {2, CK_READ, CK_ATOMIC_LOAD | CK_DELIBERATE | CK_INCOMING},
    [CK_MARK_STRONG_WRITE] = {3, CK_ATOMIC, 0},
    [CK_MARK_READ] = {4, CK_READ, CK_DELIBERATE | CK_INCOMING},
    [CK_MARK_WRITE] = {5, CK_WRITE, 0},
    [STRONG_READ_OF_OWN] = {6, CK_READ, CK_ATOMIC_LOAD},
};

static int compare_records(const void *left, const void *right) {
    const ck_record *a = left;
    const ck_record *b = right;
    if (a->fields.mode != b->fields.mode) {
        return meanings[a->fields.mode].rank - meanings[b->fields.mode].rank;
    }
    return (a->fields.start > b->fields.start) - (a->fields.start < b->fields.start);
}

// In a page with two slots, a read may have missed the kernel's own write. A kernel can have many
// thousands of pages, for which an index is too slow.
static bool has_split_page(ck_records records) {
    const size_t places = 2 * (size_t)records.count + 1;
    uint64_t *seen = ck_allocated(calloc(places, sizeof *seen));
    bool found = false;
    for (int i = 0; i < records.count && !found; i++) {
        const ck_record record = records.items[i];
        if (!record.fields.opens_slot) {
            continue;
        }
        const uint64_t slot = (uint64_t)(record.fields.mode | 1) << CK_MODE_SHIFT |
                              (uint64_t)record.fields.start >> CK_PAGE_BITS;
        size_t place = sd_random_bits(0, slot) % places;
        while (seen[place] != 0 && seen[place] != slot) {
            place = (place + 1) % places;
        }
        found = seen[place] == slot;
        seen[place] = slot;
    }
    free(seen);
    return found;
}

static ck_piece piece_of(ck_record record) {
    const ck_span run = ck_span_of((int64_t)record.fields.start, (int64_t)record.fields.width);
    const ck_span runs =
        ck_span_repeat(run, (int64_t)record.fields.count, (int64_t)record.fields.stride);
    return (ck_piece){runs, record.fields.kind == CK_RECORD_SOME};
}

static ck_range hull_of(ck_record record) {
    const ck_piece piece = piece_of(record);
    return ck_range_of_span(&piece.span);
}

static void sort(ck_records records) {
    if (records.count > 0) {
        qsort(records.items, records.count, sizeof *records.items, compare_records);
    }
}

// Gives `new_mode` to the records of `mode` that meet those of `writes`.
static void mark_uses_of_own(ck_records sorted, int mode, int writes, int new_mode) {
    int next = 0;
    while (next < sorted.count && sorted.items[next].fields.mode != writes) {
        next++;
    }
    bool found = false;
    int64_t written_until = 0;
    for (int i = 0; i < sorted.count; i++) {
        if (sorted.items[i].fields.mode != mode) {
            continue;
        }
        const ck_range used = hull_of(sorted.items[i]);
        for (; next < sorted.count && sorted.items[next].fields.mode == writes &&
               hull_of(sorted.items[next]).start < used.end;
             next++) {
            written_until = ck_greatest(written_until, hull_of(sorted.items[next]).end);
        }
        if (written_until > used.start) {
            sorted.items[i].fields.mode = new_mode;
            found = true;
        }
    }
    if (found) {
        sort(sorted);
    }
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

// A page with two patterns is listed run by run.
static bool start_series(ck_piece *last, const ck_piece *next) {
    const ck_block *block = ck_block_at(last->span.start);
    const bool fits = is_run(last) && is_run(next) && last->span.width == next->span.width &&
                      block != NULL && ck_span_end(&next->span) <= block->range.end;
    if (fits) {
        last->span = ck_span_repeat(last->span, 2, next->span.start - last->span.start);
    }
    return fits;
}

static int join_all_series(ck_piece *pieces, int count) {
    int kept = 1;
    for (int i = 1; i < count; i++) {
        if (!join_series(&pieces[kept - 1], &pieces[i]) &&
            !start_series(&pieces[kept - 1], &pieces[i])) {
            pieces[kept++] = pieces[i];
        }
    }
    return kept;
}

void ck_runs_emit(ck_records records, ck_access kernel, ck_place *place) {
    static CK_LIST(ck_piece) pieces;
    const int unknown = has_split_page(records) ? CK_INCOMING | CK_DELIBERATE : 0;
    sort(records);
    mark_uses_of_own(records, CK_MARK_UPDATE, CK_MARK_WRITE, UPDATE_OF_OWN);
    mark_uses_of_own(records, CK_MARK_UPDATE, CK_MARK_STRONG_WRITE, UPDATE_OF_OWN);
    mark_uses_of_own(records, CK_MARK_STRONG_READ, CK_MARK_WRITE, STRONG_READ_OF_OWN);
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
        event.access.flags |= CK_OBSERVED | (meanings[mode].flags & ~unknown);
        event.access.bytes = (ck_bytes){pieces.items, join_all_series(pieces.items, pieces.count)};
        ck_place_add(place, &event);
    }
}
