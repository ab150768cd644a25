#include "checker/sources/host/guards.h"

#include "checker/engine/index.h"
#include "checker/process/queue.h"
#include "checker/process/stakes.h"
#include "checker/process/totals.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"

enum {
    GUARDS_IN_A_ROW = 128, // of one line. Then it gets 16 each time that its visits have doubled.
    GUARDS_IN_A_BURST = 16,
    MOST_STEPS = 1024, // since the last guard
    MOST_STEPS_IN_ALL = 20000,
    LONGEST_WINDOW_BITS = 18,
};

typedef struct {
    uint64_t site;
    uint64_t visits;
} line;

static ck_index lines;
static int stops;
static int steps;
static int steps_in_all;

static bool is_due(int site) {
    const uint64_t visits = ++((line *)ck_index_get(&lines, site, sizeof(line)))->visits;
    if (visits == GUARDS_IN_A_ROW + GUARDS_IN_A_BURST) {
        ck_count(CK_WATCHES_PAUSED);
    }
    const uint64_t since_doubling = visits - ((uint64_t)1 << (63 - __builtin_clzll(visits)));
    return visits < GUARDS_IN_A_ROW || since_doubling < GUARDS_IN_A_BURST;
}

void ck_guard(const ck_access *access) {
    const ck_range range = ck_bytes_range(access->bytes);
    if (!is_due(access->site)) {
        ck_pages_protect(range, CK_FOR_PENDING, CK_OPEN);
        return;
    }
    stops = steps = 0;
    ck_pages_raise(ck_watchable_around(range), CK_FOR_PENDING,
                   access->mode == CK_READ ? CK_READ_ONLY : CK_CLOSED);
}

// The longest run of pages from the touch on with nothing pending, up to the allocation's end.
static ck_range quiet_pages(const ck_touch *touch, ck_timeline timeline) {
    const ck_extent *extent = ck_extent_at(touch->bytes.start);
    if (extent != NULL && ck_is_quiet_in(timeline, extent->pages, touch->writes)) {
        return extent->pages;
    }
    ck_range quiet = {0};
    for (int bits = 0; bits <= LONGEST_WINDOW_BITS; bits++) {
        const ck_range wider = ck_pages_from(touch->bytes.start, (int64_t)1 << bits);
        if (!ck_is_quiet_in(timeline, wider, touch->writes)) {
            break;
        }
        quiet = wider;
    }
    return quiet;
}

static ck_range window_at(int64_t address) {
    const ck_extent *extent = ck_extent_at(address);
    const ck_range window =
        ck_pages_from(address, 1L << ck_least(stops++ / 4, LONGEST_WINDOW_BITS));
    return (ck_range){window.start,
                      extent != NULL ? ck_least(window.end, extent->range.end) : window.end};
}

void ck_guards_see_touch(const ck_touch *touch) {
    const ck_timeline timeline = ck_task_now().timeline;
    const bool is_innocent = ck_is_quiet_in(timeline, touch->bytes, touch->writes);
    const ck_range quiet = is_innocent ? quiet_pages(touch, timeline) : (ck_range){0};
    if (quiet.end != 0) {
        const bool is_all_over = touch->writes || ck_is_quiet_in(timeline, quiet, true);
        ck_pages_lower(quiet, CK_FOR_PENDING, is_all_over ? CK_OPEN : CK_READ_ONLY);
    } else if (!is_innocent || !ck_may_pass_alone(touch) || ++steps > MOST_STEPS ||
               ++steps_in_all > MOST_STEPS_IN_ALL) {
        ck_pages_lower(window_at(touch->bytes.start), CK_FOR_PENDING,
                       touch->writes ? CK_OPEN : CK_READ_ONLY);
    }
}

void ck_guard_for_construct(const ck_access *construct, const int64_t *words, int64_t count) {
    (void)construct;
    for (int64_t i = 0; i < count; i++) {
        const ck_extent *extent = ck_extent_at(words[i]);
        if (extent != NULL) {
            ck_pages_raise(ck_watchable_around(extent->range), CK_FOR_PENDING, CK_CLOSED);
        }
    }
}
