#include "checker/sources/host/comparing.h"

#include "checker/interpose/modules.h"
#include "checker/policy/policy.h"
#include "checker/process/queue.h"
#include "checker/sources/host/changes.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/forced_copy.h"

#include <string.h>

typedef CK_LIST(int64_t) page_list;

static page_list listed; // the starts of arrays with written pages
static uint64_t turn = 1;

void ck_comparing_is_due(ck_array *array) {
    if (!array->is_listed && array->twins != NULL) {
        array->is_listed = true;
        CK_APPEND(listed, array->range.start);
    }
}

void ck_comparing_see_device(ck_array *array) {
    array->are_twins_late |= array->compared_at != turn;
}

// The old value may be stored again to undo what the device did, as when a sum is set back to zero.
// With other bytes in the twin, that shows as a change, and is then held against the device's copy.
static void judge_store(const ck_array *array, ck_twin *twin) {
    const ck_range store = twin->store;
    if (ck_range_size(store) == 0 || ck_queue_is_held_up()) {
        return;
    }
    twin->store = (ck_range){0};
    if (ck_policy_copies_may_differ(store, ck_array_offset(array))) {
        char *bytes = ck_in_twin(twin, store.start);
        ck_pages_read(bytes, store);
        for (int64_t i = 0; i < ck_range_size(store); i++) {
            bytes[i] = (char)~bytes[i];
        }
    }
}

static void see_store_in(const ck_array *array, ck_range range) {
    for (int64_t at = range.start; at < range.end; at = ck_pages_from(at, 1).end) {
        ck_twin *twin = ck_twin_of(array, at);
        if (twin != NULL) {
            twin->store = ck_range_within(ck_pages_from(at, 1), range);
            judge_store(array, twin);
        }
    }
}

void ck_comparing_see_store(ck_range range) {
    for (const ck_array *array = NULL; (array = ck_array_in(range)) != NULL;) {
        if (array->device_start != 0) {
            see_store_in(array, ck_range_within(range, array->range));
        }
        range.start = array->range.end;
    }
}

typedef struct {
    ck_range range;
    char *bytes; // NULL if they are not needed, or not to be had
    bool is_needed;
} device_copy;

static bool has_changed(const ck_array *array, int64_t page) {
    const ck_range part = ck_array_part(array, page);
    ck_twin *twin = ck_twin_of(array, page);
    char now[CK_PAGE];
    ck_pages_read(now, part);
    return ck_range_size(twin->store) > 0 ||
           memcmp(ck_in_twin(twin, part.start), now, ck_range_size(part)) != 0;
}

static page_list pages_to_compare(ck_array *array) {
    page_list pages = {0};
    const ck_range all = array->twins != NULL && ck_array_has_lasting_twins(array)
                             ? ck_pages_around(array->range)
                             : (ck_range){0};
    for (int64_t page = ck_array_unwatched_from(array, all.start); page < all.end;
         page = ck_array_unwatched_from(array, page + CK_PAGE)) {
        if (ck_twin_of(array, page) != NULL && has_changed(array, page)) {
            CK_APPEND(pages, page);
        }
    }
    for (int i = 0; i < array->written_pages.count; i++) {
        if (ck_twin_of(array, array->written_pages.items[i]) != NULL) {
            CK_APPEND(pages, array->written_pages.items[i]);
        }
    }
    return pages;
}

// Setting both copies to the same values leaves neither behind.
static device_copy fetch_device_copy(ck_array *array, page_list pages) {
    ck_range hull = {INT64_MAX, 0};
    for (int i = 0; i < pages.count; i++) {
        const ck_range part = ck_array_part(array, pages.items[i]);
        hull = (ck_range){ck_least(hull.start, part.start), ck_greatest(hull.end, part.end)};
    }
    const int64_t offset = ck_array_offset(array);
    device_copy copy = {hull, .is_needed = ck_policy_copies_may_differ(hull, offset)};
    copy.range.end = ck_least(hull.end, hull.start + CK_MOST_REMAINS);
    const ck_range device = ck_range_shifted(copy.range, offset);
    if (copy.is_needed && !ck_policy_has_pending(ck_task_now().timeline, device, false)) {
        copy.bytes = ck_array_download(array, copy.range);
    }
    return copy;
}

// What one line has done to some pages.
typedef struct {
    ck_pieces compared; // in full
    ck_pieces unsure;
    ck_pieces changed;
    ck_pieces differing; // from the device's copy too
} writes;

static void emit_writes(const ck_array *array, writes *own, int site) {
    ck_pieces_emit(&own->compared, CK_MAY_REWRITE, site, 0);
    ck_pieces_emit(&own->unsure, CK_MAY_CHANGE, site, 0);
    ck_pieces_emit(&own->changed, CK_CHANGE, site, 0);
    ck_pieces_emit(&own->differing, CK_DIFFER, site, ck_array_offset(array));
}

static void free_writes(writes *own) {
    free(own->compared.items);
    free(own->unsure.items);
    free(own->changed.items);
    free(own->differing.items);
}

void ck_comparing_see_start(ck_array *array, ck_range range, const char *before) {
    writes own = {0};
    for (int64_t at = range.start; before != NULL && at < range.end;
         at = ck_pages_from(at, 1).end) {
        const ck_range part = ck_range_within(ck_pages_from(at, 1), range);
        ck_changes_add(&own.changed, part, ck_address(at), before + (at - range.start), NULL);
        ck_changes_add(&own.differing, part, ck_address(at), before + (at - range.start), NULL);
    }
    emit_writes(array, &own, 0);
    free_writes(&own);
}

static void compare_page(ck_array *array, int64_t page, device_copy copy, writes *own) {
    judge_store(array, ck_twin_of(array, page));
    char *before = ck_in_twin(ck_twin_of(array, page), ck_array_part(array, page).start);
    const ck_range part = ck_array_part(array, page);
    const bool has_copy =
        copy.bytes != NULL && part.start >= copy.range.start && part.end <= copy.range.end;
    const bool is_late = !ck_array_watches(array, page) && array->are_twins_late;
    char now[CK_PAGE];
    ck_pages_read(now, part);
    const bool is_complete = !is_late && ck_changes_add(&own->changed, part, now, before, NULL);
    CK_APPEND(*(is_complete ? &own->compared : &own->unsure), (ck_piece){ck_span_of_range(part)});
    if ((has_copy || !copy.is_needed) && !is_late) {
        const char *other = has_copy ? copy.bytes + (part.start - copy.range.start) : NULL;
        ck_changes_add(&own->differing, part, now, before, other);
    }
    memcpy(before, now, ck_range_size(part));
}

static int compare_pages(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

// Runs of written pages become read-only before they are compared, as other threads may go on.
static void close_written_pages(ck_array *array, page_list pages, page_list *closed) {
    array->written_pages.count = 0;
    ck_range run = {0};
    for (int i = 0; i < pages.count; i++) {
        const int64_t page = pages.items[i];
        if (!ck_array_watches(array, page) || (i > 0 && page == pages.items[i - 1])) {
            continue;
        }
        if (ck_page_is_exempt_for_writing(page)) {
            CK_APPEND(array->written_pages, page);
            continue;
        }
        if (page != run.end) {
            ck_pages_protect(run, CK_FOR_COPIES, CK_READ_ONLY);
            run.start = page;
        }
        run.end = page + CK_PAGE;
        CK_APPEND(*closed, page);
    }
    ck_pages_protect(run, CK_FOR_COPIES, CK_READ_ONLY);
}

static void compare(ck_array *array, page_list pages, device_copy copy) {
    page_list closed = {0};
    writes own = {0};
    int site = 0;
    if (pages.count > 0) {
        qsort(pages.items, pages.count, sizeof *pages.items, compare_pages);
        array->stops = 0;
        ck_storage_close();
    }
    close_written_pages(array, pages, &closed);
    for (int i = 0; i < pages.count; i++) {
        const int own_site = ck_twin_of(array, pages.items[i])->site;
        if (own_site != 0 && site != 0 && own_site != site) {
            emit_writes(array, &own, site);
        }
        site = own_site != 0 ? own_site : site;
        if (i == 0 || pages.items[i] != pages.items[i - 1]) {
            compare_page(array, pages.items[i], copy, &own);
        }
    }
    emit_writes(array, &own, site);
    for (int i = 0; i < closed.count; i++) {
        ck_twin_remove(array, closed.items[i]);
    }
    free(closed.items);
    free_writes(&own);
}

// The download lets go of the lock, so the array is looked up again.
static void report(ck_array *array) {
    const ck_range range = array->range;
    page_list pages = pages_to_compare(array);
    const device_copy copy = pages.count > 0 ? fetch_device_copy(array, pages) : (device_copy){0};
    if (copy.is_needed) {
        free(pages.items);
        array = ck_array_in(range);
        pages = array != NULL ? pages_to_compare(array) : (page_list){0};
    }
    if (array != NULL) {
        compare(array, pages, copy);
        array->compared_at = turn;
        array->are_twins_late = false;
    }
    free(copy.bytes);
    free(pages.items);
}

// Counts one more change of an array that was once copied.
static bool is_used_for_other_things(ck_array *array) {
    return array->pairing == CK_PAIRED_BY_COPY && array->written_pages.count > 0 &&
           ++array->changes > CK_MOST_UNSENT_CHANGES;
}

void ck_writes_report(void) {
    turn++;
    const page_list due = listed;
    listed = (page_list){0};
    for (int i = 0; i < due.count; i++) {
        const ck_range start = {due.items[i], due.items[i] + 1};
        ck_array *array = ck_array_in(start);
        if (array != NULL && is_used_for_other_things(array)) {
            ck_array_unpair(array);
        } else if (array != NULL) {
            array->is_listed = false;
            ck_writes_report_in(start);
        }
    }
    free(due.items);
}

// Whether a kernel is still writing the device's copy is known only from its footprint.
static void catch_up_if_written(ck_range range) {
    for (ck_array *array = NULL; ck_queue_is_held_up() && (array = ck_array_in(range)) != NULL;) {
        const page_list written = pages_to_compare(array);
        free(written.items);
        if (written.count > 0) {
            ck_policy_catch_up();
            return;
        }
        range.start = array->range.end;
    }
}

void ck_writes_report_in(ck_range range) {
    catch_up_if_written(range);
    for (ck_array *array = NULL; (array = ck_array_in(range)) != NULL;) {
        range.start = array->range.end;
        if (array->device_start != 0) {
            report(array);
        }
    }
}
