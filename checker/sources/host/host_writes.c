#include "checker/sources/host/host_writes.h"

#include "checker/interpose/modules.h"
#include "checker/process/queue.h"
#include "checker/process/stakes.h"
#include "checker/sources/host/changes.h"
#include "checker/sources/host/lost_pages.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/operation.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    MOST_UNWATCHED_BYTES = 1 << 20, // of one array, that are compared at each use
    MOST_COMPARED_BYTES = 1 << 24,  // with the device's copy, at one time
};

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
        ck_emit_for_range(CK_HOST_MAY_CHANGE, part, site);
        return;
    }
    twin->site = site;
    memcpy(in_twin(twin, part.start), ck_address(part.start), ck_range_size(part));
    CK_APPEND(array->written_pages, page);
}

static void expect_in(ck_array *array, ck_range range, int site) {
    const ck_range pages = ck_pages_around(ck_range_within(range, array->range));
    ck_lost_pages_forget(pages);
    ck_pages_exempt(pages, true);
    for (int64_t page = pages.start; page < pages.end; page += CK_PAGE) {
        ck_twin *twin = ck_twin_of(array, page);
        if (twin != NULL) {
            twin->site = site != 0 ? site : twin->site;
        } else if (is_watched(array, page) && ck_page_protection(page, CK_FOR_COPIES) != CK_OPEN) {
            keep_twin(array, page, site);
        }
    }
    ck_array_protect(array, pages, CK_OPEN, CK_OPEN);
    ck_pages_end_exemption(pages, true);
    if (!array->is_listed && array->twins != NULL) {
        array->is_listed = true;
        CK_APPEND(listed, array->range.start);
    }
}

static void doubt_staleness(ck_range part, int site) {
    if (part.start < part.end && (ck_queue_is_held_up() || ck_first_stale_in(part).end != 0)) {
        ck_emit_for_range(CK_HOST_MAY_CHANGE, part, site);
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

void ck_writes_expect(ck_range range, int site) {
    ck_range pages = ck_pages_around(range);
    for (ck_array *array = NULL; (array = ck_array_in(pages)) != NULL;) {
        expect_in_unwatched(array, range, site);
        expect_in(array, pages, site);
        pages.start = array->range.end;
    }
}

static bool has_twins_throughout(const ck_array *array) {
    const ck_range watched = ck_range_within(array->watched, array->range);
    return ck_range_size(array->range) - ck_range_size(watched) <= MOST_UNWATCHED_BYTES;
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
static void protect_unless_written(ck_array *array, ck_range range, ck_protection protection) {
    const ck_range pages = ck_range_within(ck_pages_around(range), array->watched);
    int64_t start = pages.start;
    for (int64_t page = pages.start; page < pages.end; page += CK_PAGE) {
        if (ck_page_is_exempt_for_writing(page) && ck_twin_of(array, page) == NULL) {
            ck_array_protect(array, ck_pages_from(page, 1), protection, CK_CLOSED);
            expect_in(array, ck_pages_from(page, 1), 0);
        }
        if (ck_twin_of(array, page) != NULL || ck_page_is_exempt_for_writing(page)) {
            ck_array_protect(array, (ck_range){start, page}, protection, CK_CLOSED);
            start = page + CK_PAGE;
        }
    }
    ck_array_protect(array, (ck_range){start, pages.end}, protection, CK_CLOSED);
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

    // Its first and last page may still have stale bytes.
    ck_range fresh = pages;
    fresh.start += ck_first_stale_in(ck_array_part(array, pages.start)).end != 0 ? CK_PAGE : 0;
    fresh.end -= ck_first_stale_in(ck_array_part(array, pages.end - 1)).end != 0 ? CK_PAGE : 0;
    ck_array_protect(array, fresh, CK_OPEN, CK_READ_ONLY);
    protect_unless_written(array, range, CK_READ_ONLY);
}

// Writes to an open page with no twin have gone unseen, but they came before this.
void ck_writes_see_device(ck_array *array, ck_range range) {
    array->are_twins_late |= array->compared_at != turn;
    array->clean = (ck_range){0};
    if (range.start >= array->closed.start && range.end <= array->closed.end) {
        return;
    }
    array->stops = array->steps = 0;
    add_lasting_twins(array, range);
    protect_unless_written(array, range, CK_CLOSED);
    array->closed = range;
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
        ck_array_charge(array, 0, ck_range_size(ck_array_part(array, page)) / 4);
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
    device_copy copy = {hull, .is_needed = ck_copies_may_differ_in(hull)};
    copy.range.end = ck_least(hull.end, hull.start + MOST_COMPARED_BYTES);
    const ck_range device = ck_range_shifted(copy.range, array->device_start - array->range.start);
    if (copy.is_needed && ck_is_quiet_in(ck_task_now().timeline, device, false)) {
        copy.bytes = ck_array_download(array, copy.range);
    }
    return copy;
}

static void emit_changes(ck_pieces *pieces, int site) {
    if (pieces->count > 0) {
        ck_emit(
            &(ck_event){CK_HOST_CHANGE, .access = {.site = site, .bytes = ck_pieces_tidy(pieces)}});
    }
    pieces->count = 0;
}

void ck_writes_see_start(ck_array *array, ck_range range, const char *before) {
    ck_pieces pieces = {0};
    for (int64_t at = range.start; before != NULL && at < range.end;
         at = ck_pages_from(at, 1).end) {
        const ck_range part = ck_range_within(ck_pages_from(at, 1), range);
        ck_changes_add(&pieces, part, before + (at - range.start), NULL);
    }
    emit_changes(&pieces, 0);
    free(pieces.items);
    ck_writes_see_copy(array, array->range);
}

static void compare_page(ck_array *array, int64_t page, device_copy copy, ck_pieces *pieces) {
    ck_twin *twin = ck_twin_of(array, page);
    const ck_range part = ck_array_part(array, page);
    const bool has_copy =
        copy.bytes != NULL && part.start >= copy.range.start && part.end <= copy.range.end;
    const bool is_late = !is_watched(array, page) && array->are_twins_late;
    ck_emit_for_range(CK_HOST_MAY_CHANGE, part, twin->site);
    ck_array_charge(array, 0, CK_PAGE);
    ck_pages_exempt(part, false);
    if ((has_copy || !copy.is_needed) && !is_late) {
        const char *other = has_copy ? copy.bytes + (part.start - copy.range.start) : NULL;
        ck_changes_add(pieces, part, in_twin(twin, part.start), other);
    }
    memcpy(in_twin(twin, part.start), ck_address(part.start), ck_range_size(part));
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
            ck_array_protect(array, run, CK_READ_ONLY, CK_READ_ONLY);
            run.start = page;
        }
        run.end = page + CK_PAGE;
        CK_APPEND(*closed, page);
    }
    ck_array_protect(array, run, CK_READ_ONLY, CK_READ_ONLY);
}

static void compare(ck_array *array, page_list pages, device_copy copy) {
    page_list closed = {0};
    ck_pieces pieces = {0};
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
            emit_changes(&pieces, site);
        }
        site = own_site != 0 ? own_site : site;
        if (i == 0 || pages.items[i] != pages.items[i - 1]) {
            compare_page(array, pages.items[i], copy, &pieces);
        }
    }
    emit_changes(&pieces, site);
    for (int i = 0; i < closed.count; i++) {
        ck_twin_remove(array, closed.items[i]);
    }
    free(closed.items);
    free(pieces.items);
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
        if (array->device_start != 0 && !array->is_paused) {
            report(array);
        }
    }
}
