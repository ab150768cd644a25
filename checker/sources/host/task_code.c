#include "checker/sources/host/task_code.h"

#include "checker/engine/index.h"
#include "checker/engine/ranges.h"
#include "checker/interpose/modules.h"
#include "checker/sources/host/array.h"
#include "checker/sources/pages/extents.h"

#include <string.h>

enum {
    RUNS_IN_A_ROW = 8, // of one task's code. Then the 16th is followed, the 32nd and so on.
    MOST_ARRAYS = 256,
    MOST_CAPTURED_BYTES = 512,
    SMALLEST_CAPTURED_ARRAY = 4 * CK_PAGE,
    STOPS_PER_DOUBLING = 16, // of the pages that are opened at a time
    LONGEST_WINDOW_BITS = 18,
    PAGES_PER_STOP = 256, // closing and opening them takes as long
    MOST_STOPS_IN_ALL = 50000,
};

typedef struct {
    uint64_t code;
    uint64_t runs;
} task_kind;

typedef struct {
    ck_range pages;
    int stops;
    ck_protection guard; // the highest that a touch has met
} closed_array;

static ck_ranges closed;
static int running;
static int64_t stops_in_all;

static bool is_due(const void *code) {
    static ck_index kinds;
    task_kind *kind = ck_index_get(&kinds, (uintptr_t)code, sizeof *kind);
    const uint64_t runs = ++kind->runs;
    return runs <= RUNS_IN_A_ROW || (runs & (runs - 1)) == 0;
}

static void close_pages(ck_range pages) {
    if (ck_range_size(pages) == 0 || stops_in_all >= MOST_STOPS_IN_ALL) {
        return;
    }
    closed_array *array = ck_ranges_first_in(&closed, pages);
    if (array == NULL) {
        array = ck_ranges_add(&closed, pages, sizeof *array);
    }
    array->stops = 0;
    stops_in_all += 1 + ck_range_size(array->pages) / CK_PAGE / PAGES_PER_STOP;
    ck_pages_protect(array->pages, CK_FOR_TASKS, CK_CLOSED);
}

// A pointer into the middle of an allocation may be to a variable on a stack.
static void close_captured(ck_range captured) {
    captured.end = ck_least(captured.end, captured.start + MOST_CAPTURED_BYTES);
    int64_t word = 0;
    for (; ck_range_size(captured) >= (int64_t)sizeof word; captured.start += sizeof word) {
        memcpy(&word, ck_address(captured.start), sizeof word);
        const ck_extent *extent = ck_extent_at(word);
        if (extent != NULL && extent->range.start == word &&
            ck_range_size(extent->range) >= SMALLEST_CAPTURED_ARRAY) {
            close_pages(ck_watchable_around(extent->range));
        }
    }
}

static void close_mapped(void) {
    ck_range rest = CK_EVERYWHERE;
    const ck_array *array = NULL;
    for (int count = 0; count < MOST_ARRAYS && (array = ck_array_in(rest)) != NULL; count++) {
        close_pages(array->watched);
        rest.start = array->range.end;
    }
}

bool ck_task_code_begin(const void *code, ck_range captured) {
    if (!ck_pages_are_watched() || stops_in_all >= MOST_STOPS_IN_ALL || !is_due(code)) {
        return false;
    }
    running++;
    close_captured(captured);
    close_mapped();
    return true;
}

// The task may have lifted a guard because it follows the pending work, which others need not.
void ck_task_code_end(void) {
    ck_range rest = CK_EVERYWHERE;
    for (closed_array *array = NULL; (array = ck_ranges_first_in(&closed, rest)) != NULL;) {
        if (array->guard != CK_OPEN) {
            ck_pages_raise(array->pages, CK_FOR_PENDING, array->guard);
            array->guard = CK_OPEN;
        }
        rest.start = array->pages.end;
    }
    if (--running == 0) {
        ck_task_code_forget(CK_EVERYWHERE);
    }
}

void ck_task_code_see_touch(const ck_touch *touch) {
    const int64_t address = touch->bytes.start;
    closed_array *array = ck_ranges_at(&closed, address);
    const int64_t bits = ck_least(array->stops++ / STOPS_PER_DOUBLING, LONGEST_WINDOW_BITS);
    const ck_range window = ck_range_within(ck_pages_from(address, 1L << bits), array->pages);
    stops_in_all++;
    array->guard =
        (ck_protection)ck_greatest(array->guard, ck_page_protection(address, CK_FOR_PENDING));
    ck_pages_lower(window, CK_FOR_TASKS, touch->writes ? CK_OPEN : CK_READ_ONLY);
}

void ck_task_code_forget(ck_range range) {
    for (closed_array *array = NULL; (array = ck_ranges_first_in(&closed, range)) != NULL;) {
        ck_pages_protect(array->pages, CK_FOR_TASKS, CK_OPEN);
        ck_ranges_remove(&closed, array);
    }
}
