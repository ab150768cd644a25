#include "checker/sources/host/task_code.h"

#include "checker/engine/index.h"
#include "checker/engine/ranges.h"
#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/policy/policy.h"
#include "checker/sources/host/array.h"
#include "checker/sources/pages/extents.h"

#include <string.h>

typedef struct {
    uint64_t code;
    ck_index arrays; // the starts of those that it has been seen to touch
    bool is_running;
} task_kind;

typedef struct {
    ck_range pages;
    int stops;
    ck_protection guard; // the highest that a touch has met
} closed_array;

static ck_ranges closed;
static int running;
static ck_index kinds;
static CK_LIST(task_kind *) running_kinds;

static void close_pages(ck_range pages) {
    if (ck_range_size(pages) == 0) {
        return;
    }
    closed_array *array = ck_ranges_first_in(&closed, pages);
    if (array == NULL) {
        array = ck_ranges_add(&closed, pages, sizeof *array);
    }
    array->stops = 0;
    ck_pages_protect(array->pages, CK_FOR_TASKS, CK_CLOSED);
}

// A pointer into the middle of an allocation may be to a variable on a stack.
static void close_captured(ck_range captured) {
    captured.end = ck_least(captured.end, captured.start + CK_MOST_CAPTURED_BYTES);
    int64_t word = 0;
    for (; ck_range_size(captured) >= (int64_t)sizeof word; captured.start += sizeof word) {
        memcpy(&word, ck_address(captured.start), sizeof word);
        const ck_extent *extent = ck_extent_at(word);
        if (extent != NULL && extent->range.start == word &&
            ck_range_size(extent->range) >= CK_SMALLEST_CAPTURED_ARRAY) {
            close_pages(ck_watchable_around(extent->range));
        }
    }
}

static void close_mapped(void) {
    ck_range rest = CK_EVERYWHERE;
    const ck_array *array = NULL;
    for (int count = 0; count < CK_MOST_ARRAYS_OF_A_TASK && (array = ck_array_in(rest)) != NULL;
         count++) {
        close_pages(array->watched);
        rest.start = array->range.end;
    }
}

static void close_if_mapped(void *record, void *unused) {
    (void)unused;
    const ck_array *array = ck_array_in(ck_pages_from(*(const int64_t *)record, 1));
    if (array != NULL) {
        close_pages(array->watched);
    }
}

// A task is at risk in the arrays that its code has touched before.
bool ck_task_code_begin(const void *code, ck_range captured) {
    if (!ck_pages_are_watched()) {
        return false;
    }
    task_kind *kind = ck_index_get(&kinds, (uintptr_t)code, sizeof *kind);
    if (ck_policy_is_new((uintptr_t)code, CK_FREE_BYTES / CK_FIRST_VISITS)) {
        close_captured(captured);
        close_mapped();
    } else if (kind->arrays.root != NULL) {
        ck_index_each(&kind->arrays, close_if_mapped, NULL);
    } else {
        return false;
    }
    if (!kind->is_running) {
        kind->is_running = true;
        CK_APPEND(running_kinds, kind); // NOLINT(bugprone-sizeof-expression)
    }
    running++;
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
        while (running_kinds.count > 0) {
            running_kinds.items[--running_kinds.count]->is_running = false;
        }
    }
}

void ck_task_code_see_touch(const ck_touch *touch) {
    const int64_t address = touch->bytes.start;
    closed_array *array = ck_ranges_at(&closed, address);
    const ck_range window = ck_range_within(ck_window_at(address, &array->stops), array->pages);
    for (int i = 0; i < running_kinds.count; i++) {
        ck_index_get(&running_kinds.items[i]->arrays, array->pages.start, sizeof(uint64_t));
    }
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
