#include "checker/sources/host/lost_pages.h"

#include "checker/engine/ranges.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/pages/pages.h"

#include <stdlib.h>

enum {
    MOST_PAGES = 4096,
    MOST_STEPS = 256, // in one page
    MOST_STEPS_IN_ALL = 10000,
};

typedef struct {
    ck_range range;
    ck_bytes bytes;
    ck_loss cause;
    bool is_among_good_ones;
    int steps;
} lost_page;

static ck_ranges pages;
static int page_count;
static int steps_in_all;

// A GPU writes pinned memory past any protection, and so does the holder of an exemption.
void ck_lost_page_add(ck_bytes bytes, ck_loss cause, bool among_good_ones) {
    const ck_range range = ck_pages_around(ck_bytes_range(bytes));
    ck_lost_pages_forget(range);
    if (page_count == MOST_PAGES || ck_page_is_exempt_for_writing(range.start) ||
        ck_cuda_block_at(ck_bytes_range(bytes).start) != NULL) {
        return;
    }
    lost_page *page = ck_ranges_add(&pages, range, sizeof *page);
    *page = (lost_page){range, ck_bytes_copy(bytes), cause, among_good_ones};
    page_count++;
    ck_pages_protect(range, CK_FOR_LOSSES, CK_CLOSED);
}

void ck_lost_pages_forget(ck_range range) {
    ck_range hull = {INT64_MAX, 0};
    for (lost_page *page = NULL; (page = ck_ranges_first_in(&pages, range)) != NULL;) {
        hull = (ck_range){ck_least(hull.start, page->range.start), page->range.end};
        free((void *)page->bytes.items);
        ck_ranges_remove(&pages, page);
        page_count--;
    }
    if (hull.end != 0) {
        ck_pages_protect(hull, CK_FOR_LOSSES, CK_OPEN);
    }
}

// Once watching has stopped, any of them may have been written.
static lost_page *first_in(ck_range range) {
    return ck_pages_are_watched() ? ck_ranges_first_in(&pages, range) : NULL;
}

void ck_lost_pages_see_upload(ck_range host, int64_t offset) {
    ck_range rest = host;
    for (const lost_page *page = NULL; (page = first_in(rest)) != NULL;) {
        rest.start = page->range.end;
        const ck_range lost = ck_bytes_range(page->bytes);
        if (lost.start >= host.start && lost.end <= host.end) {
            const ck_access upload = {.site = page->cause.site,
                                      .flags = page->cause.flags,
                                      .bytes = ck_bytes_shifted(page->bytes, offset)};
            ck_storage_close();
            ck_emit(&(ck_event){CK_LOSS_UPLOADED, .access = upload});
            free((void *)upload.bytes.items);
        }
    }
}

// Returns whether the read meets the lost bytes.
static bool judge(const lost_page *page, ck_bytes read, int site, bool only_copies) {
    const ck_meeting meeting = ck_bytes_meet(page->bytes, read);
    ck_loss cause = page->cause;
    cause.flags |= only_copies && page->is_among_good_ones ? CK_DOUBTFUL : 0;
    if (meeting.overlap == CK_SHARED) {
        ck_emit(&(ck_event){CK_LOSS_READ, .loss_read = {meeting.range, site, cause}});
    }
    return meeting.overlap == CK_SHARED;
}

void ck_lost_pages_see_call(const ck_access *read) {
    ck_range rest = ck_bytes_range(read->bytes);
    const lost_page *page = NULL;
    while ((page = first_in(rest)) != NULL && !judge(page, read->bytes, read->site, true)) {
        rest.start = page->range.end;
    }
}

// Reads of a page's other bytes are let through one by one.
void ck_lost_pages_see_touch(const ck_touch *touch) {
    lost_page *page = ck_ranges_at(&pages, touch->bytes.start);
    const ck_piece piece = {ck_span_of_range(touch->bytes)};
    const bool is_programs_read = touch->reads && touch->site != 0;
    const bool is_fault =
        is_programs_read && judge(page, (ck_bytes){&piece, 1}, touch->site, touch->is_in_libc);
    if (is_fault || !is_programs_read || touch->writes || !ck_may_pass_alone(touch) ||
        ++page->steps > MOST_STEPS || ++steps_in_all > MOST_STEPS_IN_ALL) {
        ck_lost_pages_forget(page->range);
    }
}
