#include "checker/sources/host/host_writes.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/policy/risk.h"
#include "checker/process/queue.h"
#include "checker/sources/host/comparing.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/forced_copy.h"

#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static void keep_twin(ck_array *array, int64_t page, int site) {
    ck_twin *twin = array->device_start != 0 ? ck_twin_add(array, page) : NULL;
    const ck_range part = ck_array_part(array, page);
    if (twin == NULL) {
        ck_emit_for_range(CK_MAY_CHANGE, part, site);
        return;
    }
    twin->site = site;
    memcpy(ck_in_twin(twin, part.start), ck_address(part.start), ck_range_size(part));
    CK_APPEND(array->written_pages, page);
}

static void expect_in(ck_array *array, ck_range range, int site) {
    const ck_range pages = ck_pages_around(ck_range_within(range, array->range));
    ck_pages_exempt(pages, true);
    for (int64_t page = pages.start; page < pages.end; page += CK_PAGE) {
        ck_twin *twin = ck_twin_of(array, page);
        if (twin != NULL) {
            twin->site = site != 0 ? site : twin->site;
        } else if (ck_array_watches(array, page) &&
                   ck_page_protection(page, CK_FOR_COPIES) != CK_OPEN) {
            keep_twin(array, page, site);
        }
    }
    ck_pages_protect(ck_array_pages(array, pages), CK_FOR_COPIES, CK_OPEN);
    ck_pages_end_exemption(pages, true);
    ck_comparing_is_due(array);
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

// Memory that is only mapped need not exist, so it is read in a way that can fail.
static void add_lasting_twin(ck_array *array, int64_t page) {
    ck_twin *twin = ck_twin_add(array, page);
    const ck_range part = ck_array_part(array, page);
    const size_t bytes = ck_range_size(part);
    if (twin != NULL &&
        process_vm_readv(getpid(), &(struct iovec){ck_in_twin(twin, part.start), bytes}, 1,
                         &(struct iovec){ck_address(part.start), bytes}, 1, 0) != (ssize_t)bytes) {
        ck_twin_remove(array, page);
    }
}

static void add_lasting_twins(ck_array *array, ck_range range) {
    const ck_range pages =
        ck_array_has_lasting_twins(array) ? ck_pages_around(range) : (ck_range){0};
    for (int64_t page = ck_array_unwatched_from(array, pages.start); page < pages.end;
         page = ck_array_unwatched_from(array, page + CK_PAGE)) {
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
    ck_range rest = ck_array_pages(array, range);
    for (ck_range run; (run = ck_pages_first_below(rest, CK_FOR_COPIES, protection)).end != 0;) {
        protect_run(array, run, protection);
        rest.start = run.end;
    }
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

// The host could set such bytes with no stop.
static void forget_unwatched_faults(const ck_array *array, ck_range range) {
    const ck_range watched = array->watched;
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
        if (twin != NULL && ck_array_watches(array, page) && !ck_page_is_exempt_for_writing(page) &&
            ck_range_size(copied) == ck_range_size(part)) {
            ck_twin_remove(array, page);
        } else if (twin != NULL) {
            ck_pages_read(ck_in_twin(twin, copied.start), copied);
            twin->store = (ck_range){0};
        }
    }
    add_lasting_twins(array, range);

    forget_unwatched_faults(array, range);
    protect_after_copy(array, range);
}

// Writes to an open page with no twin have gone unseen, but they came before this.
void ck_writes_see_device(ck_array *array, ck_range range) {
    ck_comparing_see_device(array);
    array->clean = (ck_range){0};
    array->stops = array->steps = 0;
    add_lasting_twins(array, range);
    protect_unless_written(array, range, CK_CLOSED);
}
