#include "checker/sources/host/changes.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/process/queue.h"
#include "checker/sources/pages/pages.h"

#include <string.h>

static bool continues(ck_span *series, ck_range run) {
    const int64_t last =
        series->start + (series->dimensions > 0 ? (series->count[0] - 1) * series->stride[0] : 0);
    if (series->dimensions == 0 && ck_span_end(series) == run.start) {
        series->width += ck_range_size(run);
        return true;
    }
    if (series->width != ck_range_size(run) || run.start <= last + series->width) {
        return false;
    }
    if (series->dimensions == 0) {
        *series = ck_span_repeat(*series, 2, run.start - last);
        return true;
    }
    const bool fits = run.start - last == series->stride[0];
    series->count[0] += fits;
    return fits;
}

bool ck_changes_add(ck_pieces *pieces, ck_range range, const char *now, const char *before,
                    const char *other) {
    const int64_t size = ck_range_size(range);
    if (memcmp(now, before, size) == 0) {
        return true;
    }
    const int first = pieces->count;
    bool is_complete = true;
    for (int64_t start = 0, end = 0; start < size; start = end + 1) {
        end = start;
        while (end < size && now[end] != before[end] && (other == NULL || now[end] != other[end])) {
            end++;
        }
        const ck_range run = {range.start + start, range.start + end};
        if (start == end ||
            (pieces->count > first && continues(&pieces->items[pieces->count - 1].span, run))) {
            continue;
        }
        // The last change is kept too, as neighbouring work meets at the ends.
        if (pieces->count - first == CK_MOST_CHANGES_OF_A_PAGE) {
            pieces->count--;
            is_complete = false;
        }
        CK_APPEND(*pieces, (ck_piece){ck_span_of_range(run)});
    }
    return is_complete;
}

void ck_changes_add_words(ck_pieces *pieces, int64_t page, const char *before, int width) {
    const char *now = ck_address(page);
    char widened[CK_PAGE] = {0};
    for (int at = 0; at < CK_PAGE; at += width) {
        const bool flip = memcmp(now + at, before + at, width) != 0;
        for (int i = at; i < at + width; i++) {
            widened[i] = (char)(now[i] ^ flip);
        }
    }
    ck_changes_add(pieces, ck_pages_from(page, 1), now, widened, NULL);
}

ck_bytes ck_pieces_tidy(ck_pieces *pieces) {
    if (pieces->count == 0) {
        return (ck_bytes){0};
    }
    ck_pieces_sort(pieces->items, pieces->count);
    int kept = 1;
    for (int i = 1; i < pieces->count; i++) {
        ck_span *last = &pieces->items[kept - 1].span;
        const ck_span *next = &pieces->items[i].span;
        if (last->dimensions == 0 && next->dimensions == 0 && next->start <= ck_span_end(last)) {
            last->width = ck_greatest(last->width, ck_span_end(next) - last->start);
        } else {
            pieces->items[kept++] = pieces->items[i];
        }
    }
    pieces->count = kept;
    return (ck_bytes){pieces->items, kept};
}

void ck_pieces_emit(ck_pieces *pieces, ck_event_kind kind, int site, int64_t offset) {
    for (int i = 0; i < pieces->count; i++) {
        pieces->items[i].span.start += offset;
    }
    if (pieces->count > 0) {
        ck_emit(&(ck_event){kind, .access = {.site = site, .bytes = ck_pieces_tidy(pieces)}});
    }
    pieces->count = 0;
}
