#include "checker/sources/host/host_writes.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/policy/risk.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/changes.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/operation.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

typedef CK_LIST(int64_t) page_list;

static page_list listed; // the starts of arrays with written pages
static uint64_t turn = 1;

static bool is_watched(const ck_array *array, int64_t page) {
    return ck_range_has(array->watched, page);
}

static char *in_twin(ck_twin *twin, int64_t address) {
    return twin->bytes + address % CK_PAGE;
}

static void keep_twin(ck_array *array, int64_t page, int site) {
    ck_twin *twin = array->device_start != 0 ? ck_twin_add(array, page) : NULL;
    const ck_range part = ck_array_part(array, page);
    if (twin == NULL) {
        ck_emit_for_range(CK_MAY_CHANGE, part, site);
        return;
    }
    twin->site = site;
    memcpy(in_twin(twin, part.start), ck_address(part.start), ck_range_size(part));
    CK_APPEND(array->written_pages, page);
}

static void expect_in(ck_array *array, ck_range range, int site) {
    const ck_range pages = ck_pages_around(ck_range_within(range, array->range));
    ck_pages_exempt(pages, true);
    for (int64_t page = pages.start; page < pages.end; page += CK_PAGE) {
        ck_twin *twin = ck_twin_of(array, page);
        if (twin != NULL) {
            twin->site = site != 0 ? site : twin->site;
        } else if (is_watched(array, page) && ck_page_protection(page, CK_FOR_COPIES) != CK_OPEN) {
            keep_twin(array, page, site);
        }
    }
    ck_pages_protect(ck_array_pages(array, pages), CK_FOR_COPIES, CK_OPEN);
    ck_pages_end_exemption(pages, true);
    if (!array->is_listed && array->twins != NULL) {
        array->is_listed = true;
        CK_APPEND(listed, array->range.start);
    }
}

static void doubt_staleness(ck_range part, int site) {
    if (ck_queue_is_held_up() || ck_policy_first_invalid(part).end != 0) {
        ck_emit_for_range(CK_MAY_REWRITE, part, site);
    }
}

// A twin can't show a write of the values that were there. So the unwatched ends of an array are
// taken to be written along with the watched pages next to them.
static void expect_in_unwatched(const ck_array *array, ck_range range, int site) {
    if (ck_range_size(array->watched) == 0) {
        doubt_staleness(ck_range_within(range, array->range), site);
        return;
    }
    if (ck_range_size(ck_range_within(range, array->watched)) > 0) {
        range = (ck_range){range.start - CK_PAGE, range.end + CK_PAGE};
    }
    range = ck_range_within(range, array->range);
    doubt_staleness(ck_range_within(range, (ck_range){0, array->watched.start}), site);
    doubt_staleness(ck_range_within(range, (ck_range){array->watched.end, INT64_MAX}), site);
}

// An array that gave way to another mapping may have left closed pages.
static void expect_outside_arrays(ck_range range) {
    const ck_range pages = ck_pages_inside(range);
    doubt_staleness(range, 0);
    ck_pages_protect(pages.start < pages.end ? pages : (ck_range){0}, CK_FOR_COPIES, CK_OPEN);
}

void ck_writes_expect(ck_range range, int site) {
    ck_range pages = ck_pages_around(range);
    for (ck_array *array = NULL; (array = ck_array_in(pages)) != NULL;) {
        expect_outside_arrays((ck_range){pages.start, array->range.start});
        expect_in_unwatched(array, range, site);
        expect_in(array, pages, site);
        pages.start = array->range.end;
    }
    expect_outside_arrays(pages);
}

static bool has_twins_throughout(const ck_array *array) {
    const ck_range watched = ck_range_within(array->watched, array->range);
    return ck_range_size(array->range) - ck_range_size(watched) <= CK_MOST_UNWATCHED_BYTES;
}

// The next page from `page` on that is not watched.
static int64_t unwatched_from(const ck_array *array, int64_t page) {
    return is_watched(array, page) ? array->watched.end : page;
}

// Memory that is only mapped need not exist, so it is read in a way that can fail.
static void add_lasting_twin(ck_array *array, int64_t page) {
    ck_twin *twin = ck_twin_add(array, page);
    const ck_range part = ck_array_part(array, page);
    const size_t bytes = ck_range_size(part);
    if (twin != NULL &&
        process_vm_readv(getpid(), &(struct iovec){in_twin(twin, part.start), bytes}, 1,
                         &(struct iovec){ck_address(part.start), bytes}, 1, 0) != (ssize_t)bytes) {
        ck_twin_remove(array, page);
    }
}

static void add_lasting_twins(ck_array *array, ck_range range) {
    const ck_range pages = has_twins_throughout(array) ? ck_pages_around(range) : (ck_range){0};
    for (int64_t page = unwatched_from(array, pages.start); page < pages.end;
         page = unwatched_from(array, page + CK_PAGE)) {
        if (ck_twin_of(array, page) == NULL) {
            add_lasting_twin(array, page);
        }
    }
}

// A page that is exempt may yet be written with no stop.
static void protect_run(ck_array *array, ck_range pages, ck_protection protection) {
    int64_t start = pages.start;
    for (int64_t page = pages.start; page < pages.end; page += CK_PAGE) {
        if (ck_page_is_exempt_for_writing(page) && ck_twin_of(array, page) == NULL) {
            ck_pages_raise(ck_pages_from(page, 1), CK_FOR_COPIES, protection);
            expect_in(array, ck_pages_from(page, 1), 0);
        }
        if (ck_twin_of(array, page) != NULL || ck_page_is_exempt_for_writing(page)) {
            ck_pages_raise((ck_range){start, page}, CK_FOR_COPIES, protection);
            start = page + CK_PAGE;
        }
    }
    ck_pages_raise((ck_range){start, pages.end}, CK_FOR_COPIES, protection);
}

static void protect_unless_written(ck_array *array, ck_range range, ck_protection protection) {
    protect_run(array, ck_array_pages(array, range), protection);
}

void ck_writes_see_upload(ck_array *array, ck_range range) {
    const bool may_have_faults = ck_queue_is_held_up() || ck_policy_first_fault(range).end != 0;
    const ck_range pages = may_have_faults ? ck_pages_around(range) : (ck_range){0};
    for (int64_t page = pages.start; array->twins != NULL && page < pages.end; page += CK_PAGE) {
        if (ck_twin_of(array, page) != NULL) {
            ck_emit_for_range(CK_MAY_REWRITE, ck_array_part(array, page), 0);
        }
    }
}

// A copy brings unset bytes too, and its first and last page may still have stale ones.
static void protect_after_copy(ck_array *array, ck_range range) {
    ck_range rest = ck_array_pages(array, range);
    for (ck_range run; (run = ck_policy_first_invalid(rest)).end != 0;) {
        run = ck_pages_around(run);
        ck_pages_lower((ck_range){rest.start, run.start}, CK_FOR_COPIES, CK_READ_ONLY);
        protect_unless_written(array, run, CK_CLOSED);
        rest.start = run.end;
    }
    ck_pages_lower(rest, CK_FOR_COPIES, CK_READ_ONLY);
    protect_unless_written(array, range, CK_READ_ONLY);
    array->clean = (ck_range){0};
}

// The host could set such bytes with no stop, and so could a GPU those in pinned memory.
static void forget_unwatched_faults(const ck_array *array, ck_range range) {
    const bool is_pinned = ck_cuda_block_at(range.start) != NULL;
    const ck_range watched = is_pinned ? (ck_range){0} : array->watched;
    const ck_range parts[] = {ck_range_within(range, (ck_range){0, watched.start}),
                              ck_range_within(range, (ck_range){watched.end, INT64_MAX})};
    for (int i = 0; i < 2; i++) {
        ck_emit_for_range(CK_FORGET_FAULTS, parts[i], 0);
    }
}

void ck_writes_see_copy(ck_array *array, ck_range range) {
    const ck_range pages = ck_pages_around(range);
    for (int64_t page = pages.start; array->twins != NULL && page < pages.end; page += CK_PAGE) {
        ck_twin *twin = ck_twin_of(array, page);
        const ck_range part = ck_array_part(array, page);
        const ck_range copied = ck_range_within(part, range);
        if (twin != NULL && is_watched(array, page) && !ck_page_is_exempt_for_writing(page) &&
            ck_range_size(copied) == ck_range_size(part)) {
            ck_twin_remove(array, page);
        } else if (twin != NULL) {
            ck_pages_exempt(copied, false);
            memcpy(in_twin(twin, copied.start), ck_address(copied.start), ck_range_size(copied));
            ck_pages_end_exemption(copied, false);
        }
    }
    add_lasting_twins(array, range);

    forget_unwatched_faults(array, range);
    protect_after_copy(array, range);
}

// Writes to an open page with no twin have gone unseen, but they came before this.
void ck_writes_see_device(ck_array *array, ck_range range) {
    array->are_twins_late |= array->compared_at != turn;
    array->clean = (ck_range){0};
    array->stops = array->steps = 0;
    add_lasting_twins(array, range);
    protect_unless_written(array, range, CK_CLOSED);
}

typedef struct {
    ck_range range;
    char *bytes; // NULL if they are not needed, or not to be had
    bool is_needed;
} device_copy;

static bool has_changed(const ck_array *array, int64_t page) {
    const ck_range part = ck_array_part(array, page);
    ck_pages_exempt(part, false);
    const bool differs = memcmp(in_twin(ck_twin_of(array, page), part.start),
                                ck_address(part.start), ck_range_size(part)) != 0;
    ck_pages_end_exemption(part, false);
    return differs;
}

static page_list pages_to_compare(ck_array *array) {
    page_list pages = {0};
    const ck_range all = array->twins != NULL && has_twins_throughout(array)
                             ? ck_pages_around(array->range)
                             : (ck_range){0};
    for (int64_t page = unwatched_from(array, all.start); page < all.end;
         page = unwatched_from(array, page + CK_PAGE)) {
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

void ck_writes_see_start(ck_array *array, ck_range range, const char *before) {
    writes own = {0};
    for (int64_t at = range.start; before != NULL && at < range.end;
         at = ck_pages_from(at, 1).end) {
        const ck_range part = ck_range_within(ck_pages_from(at, 1), range);
        ck_changes_add(&own.changed, part, before + (at - range.start), NULL);
        ck_changes_add(&own.differing, part, before + (at - range.start), NULL);
    }
    ck_writes_see_copy(array, array->range);
    emit_writes(array, &own, 0);
    free_writes(&own);
}

static void compare_page(ck_array *array, int64_t page, device_copy copy, writes *own) {
    char *before = in_twin(ck_twin_of(array, page), ck_array_part(array, page).start);
    const ck_range part = ck_array_part(array, page);
    const bool has_copy =
        copy.bytes != NULL && part.start >= copy.range.start && part.end <= copy.range.end;
    const bool is_late = !is_watched(array, page) && array->are_twins_late;
    ck_pages_exempt(part, false);
    const bool is_complete = !is_late && ck_changes_add(&own->changed, part, before, NULL);
    CK_APPEND(*(is_complete ? &own->compared : &own->unsure), (ck_piece){ck_span_of_range(part)});
    if ((has_copy || !copy.is_needed) && !is_late) {
        const char *other = has_copy ? copy.bytes + (part.start - copy.range.start) : NULL;
        ck_changes_add(&own->differing, part, before, other);
    }
    memcpy(before, ck_address(part.start), ck_range_size(part));
    ck_pages_end_exemption(part, false);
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
        if (!is_watched(array, page) || (i > 0 && page == pages.items[i - 1])) {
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

void ck_writes_report(void) {
    turn++;
    const page_list due = listed;
    listed = (page_list){0};
    for (int i = 0; i < due.count; i++) {
        const ck_range start = {due.items[i], due.items[i] + 1};
        ck_array *array = ck_array_in(start);
        if (array != NULL) {
            array->is_listed = false;
            ck_writes_report_in(start);
        }
    }
    free(due.items);
}

void ck_writes_report_in(ck_range range) {
    for (ck_array *array = NULL; (array = ck_array_in(range)) != NULL;) {
        range.start = array->range.end;
        if (array->device_start != 0) {
            report(array);
        }
    }
}
