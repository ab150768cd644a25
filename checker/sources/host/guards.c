#include "checker/sources/host/guards.h"

#include "checker/engine/range_map.h"
#include "checker/interpose/modules.h"
#include "checker/policy/policy.h"
#include "checker/sources/host/array.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"

// Since the last guard was raised.
static int stops;
static int steps;
static int most_steps;

// Where, within their allocations, the sections of `nowait` constructs start.
static ck_range_map section_starts;

void ck_guard(const ck_access *access) {
    stops = steps = 0;
    ck_pages_raise(ck_watchable_around(ck_bytes_range(access->bytes)), CK_FOR_PENDING,
                   access->mode == CK_READ ? CK_READ_ONLY : CK_CLOSED);
}

// What is mapped of a static array stands for all of it. One that was never mapped may reach to the
// end of its module's data.
static ck_range array_around(int64_t address) {
    const ck_extent *extent = ck_extent_at(address);
    const ck_array *array = ck_array_in((ck_range){address, address + 1});
    if (extent != NULL || array != NULL) {
        return extent != NULL ? extent->range : array->range;
    }
    const ck_module *module = ck_module_at(ck_address(address));
    const bool is_programs = module != NULL && module->owner == CK_OF_PROGRAM;
    return is_programs ? (ck_range){address, module->range.end} : (ck_range){0};
}

void ck_guard_for_construct(const ck_access *construct, const int64_t *words, int64_t count) {
    ck_access expected = *construct;
    expected.mode = CK_READ;
    ck_range previous = {0};
    for (int64_t i = 0; i < count; i++) {
        const ck_range array = array_around(words[i]);
        const ck_range pages = array.end != 0 ? ck_watchable_around(array) : (ck_range){0};
        if (ck_range_size(pages) == 0) {
            continue;
        }
        if (words[i] != array.start) {
            ck_range_map_set(&section_starts, (ck_range){words[i], words[i] + 1}, true);
        }
        if (array.start != previous.start) {
            ck_emit_access(expected, ck_span_of_range(ck_range_shifted(array, CK_EXPECTED)));
            ck_pages_raise(pages, CK_FOR_PENDING, CK_CLOSED);
            stops = steps = 0;
        }
        previous = array;
    }
}

bool ck_guards_expect_construct(ck_timeline timeline, ck_range range) {
    return ck_policy_has_pending(timeline, ck_range_shifted(range, CK_EXPECTED), true);
}

void ck_guards_forget(ck_range range) {
    ck_pages_protect(range, CK_FOR_PENDING, CK_OPEN);
    ck_range_map_set(&section_starts, range, false);
}

static bool is_quiet(ck_timeline timeline, ck_range range, bool writes) {
    return !ck_policy_has_pending(timeline, range, writes) &&
           !ck_guards_expect_construct(timeline, range);
}

// The longest run of pages from the touch on with nothing pending, up to the allocation's end.
static ck_range quiet_pages(const ck_touch *touch, ck_timeline timeline) {
    const ck_range array = array_around(touch->bytes.start);
    const ck_range all = ck_pages_around(array);
    if (array.end != 0 && is_quiet(timeline, all, touch->writes)) {
        return all;
    }
    ck_range quiet = {0};
    ck_range wider = ck_pages_from(touch->bytes.start, 1);
    while (is_quiet(timeline, wider, touch->writes)) {
        quiet = wider;
        wider.end += ck_range_size(wider);
        if (wider.end > all.end) {
            break;
        }
    }
    return quiet;
}

// The first start of a section past the touch.
static int64_t next_section(const ck_touch *touch) {
    const ck_run run = ck_range_map_at(&section_starts, touch->bytes.end);
    return run.value ? touch->bytes.end : run.range.end;
}

static bool may_meet_work_in_its_page(const ck_touch *touch, ck_timeline timeline) {
    const ck_range page = ck_pages_from(touch->bytes.start, 1);
    return ck_policy_has_pending(timeline, page, touch->writes) || next_section(touch) < page.end;
}

static bool takes_a_step(const ck_touch *touch) {
    if (steps++ == 0) {
        most_steps = ck_policy_steps(touch->site);
    }
    return steps <= most_steps && ck_may_pass_alone(touch);
}

// It stops short of a page in which a section starts, or in which work is known to be pending.
static ck_range window_after(const ck_touch *touch, ck_timeline timeline, bool is_innocent) {
    const ck_range page = ck_pages_from(touch->bytes.start, 1);
    ck_range window = ck_window_at(page.start, &stops);
    window.end = ck_least(window.end, next_section(touch) & -CK_PAGE);
    window.end = ck_least(window.end, array_around(page.start).end);
    const ck_range rest = {page.end, window.end};
    const bool is_blocked = is_innocent && ck_policy_has_pending(timeline, rest, touch->writes);
    return window.end <= page.end || is_blocked ? page : window;
}

void ck_guards_see_touch(const ck_touch *touch) {
    const ck_timeline timeline = ck_task_now().timeline;
    const bool is_innocent = !ck_policy_has_pending(timeline, touch->bytes, touch->writes);
    const ck_range quiet = is_innocent ? quiet_pages(touch, timeline) : (ck_range){0};
    if (quiet.end != 0) {
        const bool is_all_over = touch->writes || is_quiet(timeline, quiet, true);
        ck_pages_lower(quiet, CK_FOR_PENDING, is_all_over ? CK_OPEN : CK_READ_ONLY);
    } else if (!is_innocent || !may_meet_work_in_its_page(touch, timeline) ||
               !takes_a_step(touch)) {
        ck_pages_lower(window_after(touch, timeline, is_innocent), CK_FOR_PENDING,
                       touch->writes ? CK_OPEN : CK_READ_ONLY);
    }
}
