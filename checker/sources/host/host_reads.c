#include "checker/sources/host/host_reads.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/policy/policy.h"
#include "checker/process/queue.h"
#include "checker/sources/host/changes.h"
#include "checker/sources/host/comparing.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/forced_copy.h"

#include <string.h>

// The device's side of a part of one array, from its first invalid byte on.
typedef struct {
    ck_array *array;
    ck_range range;
    char *bytes; // NULL if there is nothing to compare
} device_copy;

// Whether the host is known not to have written the page since the analyses last heard.
static bool is_followed(const ck_array *array, int64_t address) {
    if (ck_range_has(array->watched, address)) {
        return ck_page_protection(address, CK_FOR_COPIES) != CK_OPEN;
    }
    return ck_twin_of(array, address) != NULL;
}

static device_copy fetch(ck_range range) {
    ck_array *array = ck_array_in(range);
    if (array == NULL) {
        return (device_copy){0};
    }
    range = ck_range_within(range, array->device_start != 0 ? array->range : array->remains_range);
    range.start = ck_policy_first_invalid(range).start;
    range.end = ck_least(range.end, range.start + CK_MOST_COMPARED_BYTES);
    char *bytes = range.start != 0 ? ck_array_download(array, range) : NULL;
    array = ck_array_in(range);
    if (array == NULL) {
        free(bytes);
    }
    return (device_copy){array, range, array != NULL ? bytes : NULL};
}

static bool differs_at(device_copy copy, int64_t address) {
    return *(const char *)ck_address(address) != copy.bytes[address - copy.range.start] &&
           is_followed(copy.array, address) &&
           !ck_array_has_pointer_at(copy.array, address, copy.range, copy.bytes);
}

// The first invalid byte from `start` on that differs, or 0.
static int64_t first_difference(device_copy copy, int64_t start) {
    ck_range run = {.end = ck_greatest(start, copy.range.start)};
    while ((run = ck_policy_first_invalid((ck_range){run.end, copy.range.end})).end != 0) {
        const char *device = copy.bytes + (run.start - copy.range.start);
        const bool is_alike = memcmp(ck_address(run.start), device, ck_range_size(run)) == 0;
        for (int64_t at = run.start; !is_alike && at < run.end; at++) {
            if (differs_at(copy, at)) {
                return at;
            }
        }
    }
    return 0;
}

// Returns the first byte of `range` that differs, or 0, and confirms those of `read` that do.
static int64_t compare(ck_range range, ck_range read) {
    const device_copy copy = fetch(range);
    if (copy.bytes == NULL) {
        return 0;
    }
    ck_pages_exempt(copy.range, false);
    const int64_t first = first_difference(copy, range.start);
    const ck_range rest = ck_range_within((ck_range){first, first + CK_WIDEST_LOAD}, read);
    for (int64_t at = rest.start; first != 0 && at < ck_least(rest.end, copy.range.end); at++) {
        if (differs_at(copy, at)) {
            ck_emit_for_range(CK_DIFFER, (ck_range){at, at + 1}, 0);
        }
    }
    ck_pages_end_exemption(copy.range, false);
    free(copy.bytes);
    return first;
}

// Where the device's values are gone, what it was seen to write counts without them.
static void confirm_beyond_remains(ck_range read) {
    const ck_array *array = ck_array_in(read);
    if (array == NULL || array->device_start != 0) {
        return;
    }
    read = ck_range_within(read, array->watched);
    read.start = ck_greatest(read.start, array->remains_range.end);
    const ck_piece piece = {ck_span_of_range(read)};
    if (read.start < read.end && array->pointers.count == 0) {
        ck_emit(&(ck_event){CK_DIFFER, .access = {.flags = CK_SKIPPED, .bytes = {&piece, 1}}});
    }
}

// Returns whether it has found a difference.
static bool compare_run(ck_range run) {
    for (const ck_array *array = NULL; (array = ck_array_in(run)) != NULL;) {
        const ck_range invalid = ck_policy_first_invalid(run);
        if (invalid.end == 0) {
            return false;
        }
        ck_range part = {ck_greatest(invalid.start, array->range.start), array->range.end};
        part = ck_range_within(part, run);
        confirm_beyond_remains(part);
        part.end = ck_least(part.end, part.start + CK_MOST_COMPARED_BYTES);
        if (part.start < part.end && compare(part, part) != 0) {
            return true;
        }
        run.start = ck_greatest(part.end, part.start);
    }
    return false;
}

// A strided read is compared at once, and not with a download for each of its runs.
static bool compare_span(const ck_span *span) {
    const ck_range hull = ck_range_of_span(span);
    if (span->dimensions == 0) {
        return compare_run(hull);
    }
    device_copy copy = {0};
    int64_t found = 0;
    for (int64_t run = 0; found == 0 && run < ck_span_runs(span); run++) {
        const int64_t start = ck_span_run_start(span, run);
        const ck_range invalid = ck_policy_first_invalid((ck_range){start, start + span->width});
        if (invalid.end != 0 && !ck_range_has(copy.range, invalid.start)) {
            free(copy.bytes);
            copy = fetch((ck_range){invalid.start, hull.end});
        }
        device_copy own = copy;
        own.range.end = ck_least(own.range.end, start + span->width);
        ck_pages_exempt(invalid, false);
        found = invalid.end != 0 && own.bytes != NULL ? first_difference(own, start) : 0;
        ck_pages_end_exemption(invalid, false);
    }
    ck_emit_for_range(CK_DIFFER, (ck_range){found, found + (found != 0)}, 0);
    free(copy.bytes);
    return found != 0;
}

void ck_reads_see_call(const ck_access *access) {
    const ck_range hull = ck_bytes_range(access->bytes);
    ck_writes_report_in(hull);
    if (ck_policy_first_invalid(hull).end == 0 && !ck_queue_is_held_up()) {
        return;
    }
    for (int i = 0; i < access->bytes.count; i++) {
        if (!access->bytes.items[i].partial && compare_span(&access->bytes.items[i].span)) {
            break;
        }
    }
    ck_emit(&(ck_event){CK_HOST_READ, .access = *access});
}

static void emit_read(const ck_touch *touch) {
    const ck_piece piece = {ck_span_of_range(touch->bytes)};
    int flags = touch->is_vector ? CK_WIDE : 0;
    flags |= touch->is_in_libc ? CK_DELIBERATE : 0;
    flags |= touch->may_only_copy || touch->is_in_libc ? 0 : CK_NEEDS_VALUES;
    ck_emit(&(ck_event){CK_HOST_READ,
                        .access = {.site = touch->site, .flags = flags, .bytes = {&piece, 1}}});
}

// How far the window is good to read, from the touch on.
static ck_range look_ahead(const ck_touch *touch, ck_range window) {
    ck_range clean = {touch->bytes.start, window.end};
    confirm_beyond_remains(touch->bytes);
    const ck_range fault = ck_policy_first_fault(clean);
    clean.end = fault.end != 0 ? fault.start : clean.end;
    const ck_range compared = {clean.start, ck_greatest(clean.end, touch->bytes.end)};
    const int64_t difference = compare(compared, touch->bytes);
    clean.end = difference != 0 ? ck_least(difference, clean.end) : clean.end;
    return clean;
}

static ck_array *array_watched_at(int64_t address) {
    ck_array *array = ck_array_in(ck_pages_from(address, 1));
    return array != NULL && ck_range_has(array->watched, address) ? array : NULL;
}

// Its array has given way to another mapping, and left some bytes that are a fault to read.
static void see_touch_of_no_array(const ck_touch *touch) {
    if (touch->site != 0) {
        emit_read(touch);
    }
    ck_pages_lower(touch->bytes, CK_FOR_COPIES, CK_READ_ONLY);
}

static bool takes_a_step(ck_array *array, const ck_touch *touch) {
    if (array->steps++ == 0) {
        array->most_steps = ck_policy_steps(touch->site);
    }
    return array->steps <= array->most_steps && ck_may_pass_alone(touch);
}

// A halo shares its page with the interior, so the reads there are stopped one by one.
void ck_reads_see_touch(const ck_touch *touch) {
    const int64_t address = touch->bytes.start;
    ck_array *array = array_watched_at(address);
    if (array == NULL || touch->site == 0) {
        see_touch_of_no_array(touch);
        return;
    }
    ck_range clean = array->clean;
    if (address < clean.start || touch->bytes.end > clean.end) {
        const ck_range window = ck_array_pages(array, ck_window_at(address, &array->stops));
        clean = look_ahead(touch, window);
        array = array_watched_at(address);
        if (array == NULL) {
            return;
        }
        array->clean = clean;
    }
    const ck_range page = ck_array_part(array, address);
    const bool is_suspect = clean.end < touch->bytes.end;
    if (is_suspect) {
        emit_read(touch);
    }
    const bool has_neighbours =
        clean.end < page.end || ck_policy_first_invalid((ck_range){page.start, address}).end != 0;
    if (is_suspect && !touch->is_vector && !touch->may_only_copy) {
        ck_pages_lower(array->watched, CK_FOR_COPIES, CK_READ_ONLY); // one finding is enough
    } else if (!has_neighbours || !takes_a_step(array, touch)) {
        const ck_range good = {page.start, ck_greatest(clean.end & -CK_PAGE, page.end)};
        ck_pages_lower(ck_array_pages(array, good), CK_FOR_COPIES, CK_READ_ONLY);
    }
}

static void add_differences(ck_pieces *pieces, device_copy copy, ck_range page) {
    const int first = pieces->count;
    const ck_range part = ck_range_within(page, copy.range);
    char now[CK_PAGE];
    ck_pages_read(now, part);
    ck_changes_add(pieces, part, now, copy.bytes + (part.start - copy.range.start), NULL);
    for (int i = first; i < pieces->count; i++) {
        const int64_t start = pieces->items[i].span.start;
        if (ck_array_has_pointer_at(copy.array, start, copy.range, copy.bytes)) {
            pieces->count = first;
        }
    }
}

// A new mapping of any part of an ended one takes the place of all of it. Attached pointers differ
// by design.
static void compare_array(const ck_array *array, ck_range host) {
    if (array->pointers.count > 0) {
        return;
    }
    const bool is_mapped = array->device_start != 0;
    host = ck_range_within(is_mapped ? host : array->range, array->watched);
    const ck_range device = ck_range_shifted(host, ck_array_offset(array));
    if (is_mapped && ck_policy_has_pending(ck_task_now().timeline, device, false)) {
        return;
    }
    const device_copy copy = fetch(host);
    if (copy.bytes == NULL) {
        return;
    }
    ck_pieces pieces = {0};
    for (int64_t at = copy.range.start; at < copy.range.end; at = ck_pages_from(at, 1).end) {
        if (is_followed(copy.array, at)) {
            add_differences(&pieces, copy, ck_pages_from(at, 1));
        }
    }
    ck_pieces_emit(&pieces, CK_DIFFER, 0, 0);
    free(pieces.items);
    free(copy.bytes);
}

void ck_reads_compare(ck_range host) {
    if (ck_array_in(host) != NULL) {
        ck_policy_catch_up();
    }
    for (const ck_array *array = NULL; (array = ck_array_in(host)) != NULL;) {
        const ck_range part = ck_range_within(host, array->range);
        compare_array(array, part);
        host.start = part.end;
    }
}
