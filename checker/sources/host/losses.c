#include "checker/sources/host/losses.h"

#include "checker/process/queue.h"
#include "checker/process/stakes.h"
#include "checker/sources/host/array.h"
#include "checker/sources/host/changes.h"
#include "checker/sources/host/lost_pages.h"
#include "checker/sources/operation.h"

enum {
    MOST_PAGES = 256, // for one copy
    MOST_RUNS = 64,   // in one page
    MOST_PAGES_IN_ALL = 1 << 15,
};

static int pages_in_all;

static bool can_look(const ck_array *array) {
    return array != NULL && pages_in_all < MOST_PAGES_IN_ALL && !ck_queue_is_held_up();
}

static int64_t offset_of(const ck_array *array) {
    return array->device_start - array->range.start;
}

static ck_range watched_part(const ck_array *array, ck_range host) {
    return ck_range_within(ck_range_within(host, array->range), array->watched);
}

// Attached pointers differ by design.
static ck_range part_to_compare(const ck_array *array, ck_range host) {
    if (!can_look(array) || array->is_paused || array->pointers.count > 0) {
        return (ck_range){0};
    }
    const bool is_mapped = array->device_start != 0;
    ck_range part = watched_part(array, host);
    part = is_mapped ? part : ck_range_within(part, array->remains_range);
    part.start = ck_first_stale_in(part).start;
    part.end = ck_least(part.end, part.start + (int64_t)MOST_PAGES * CK_PAGE);
    if (part.start == 0) {
        return (ck_range){0};
    }
    const ck_range device = ck_range_shifted(part, offset_of(array));
    const bool is_at_rest = !is_mapped || ck_is_quiet_in(ck_task_now().timeline, device, false);
    return is_at_rest ? part : (ck_range){0};
}

// `device` has the other copy of `part`, which lies in one page.
static void add_differences(const ck_array *array, ck_range part, const char *device, int flags) {
    pages_in_all++;
    ck_pieces pieces = {0};
    ck_range run = {.end = part.start};
    for (int runs = 0; runs < MOST_RUNS; runs++) {
        run = ck_first_stale_in((ck_range){run.end, part.end});
        if (run.end == 0) {
            break;
        }
        ck_changes_add(&pieces, run, device + (run.start - part.start), NULL);
    }
    bool has_pointer = false;
    for (int i = 0; i < pieces.count; i++) {
        has_pointer |= ck_array_has_pointer_at(array, pieces.items[i].span.start, part, device);
    }
    if (pieces.count > 0 && !has_pointer) {
        const ck_bytes bytes = ck_pieces_tidy(&pieces);
        const int writer = ck_device_writer_of(ck_range_of_span(&bytes.items[0].span));
        ck_lost_page_add(bytes, (ck_loss){writer, flags}, false);
    }
    free(pieces.items);
}

// The host may have written a page that is open.
void ck_find_dropped_results(ck_range host, bool on_purpose) {
    ck_array *array = ck_array_in(host);
    // A new mapping of any part of an ended one takes the place of all of it.
    const bool has_ended = array != NULL && array->device_start == 0;
    const ck_range part = part_to_compare(array, has_ended ? array->range : host);
    char *device = ck_range_size(part) > 0 ? ck_array_download(array, part) : NULL;
    array = ck_array_in(part);
    if (device == NULL || !can_look(array)) {
        free(device);
        return;
    }
    ck_pages_exempt(part, false);
    for (int64_t at = part.start; at < part.end; at = ck_pages_from(at, 1).end) {
        if (ck_page_protection(at, CK_FOR_COPIES) != CK_OPEN) {
            add_differences(array, ck_range_within(ck_pages_from(at, 1), part),
                            device + (at - part.start), on_purpose ? CK_DOUBTFUL : 0);
        }
    }
    ck_pages_end_exemption(part, false);
    free(device);
}

// Unset bytes among set ones count only where they fill a page, as fewer are most often padding.
static void add_downloaded(ck_range part, int64_t offset, bool is_all_lost) {
    pages_in_all++;
    ck_pieces pieces = {0};
    ck_loss cause = {0};
    const ck_range device = ck_range_shifted(part, offset);
    ck_range run = ck_first_loss_in(device, &cause);
    const bool is_unset = cause.flags & CK_NEVER_SET;
    if (is_unset && !is_all_lost && ck_range_size(run) < CK_PAGE) {
        return;
    }
    ck_loss next = cause;
    while (run.end != 0 && next.flags == cause.flags && pieces.count < MOST_RUNS) {
        CK_APPEND(pieces, (ck_piece){ck_span_of_range(ck_range_shifted(run, -offset))});
        run = ck_first_loss_in((ck_range){run.end, device.end}, &next);
    }
    if (pieces.count > 0) {
        ck_lost_page_add(ck_pieces_tidy(&pieces), cause, is_unset && !is_all_lost);
    }
    free(pieces.items);
}

void ck_find_downloaded_losses(ck_range host) {
    const ck_array *array = ck_array_in(host);
    if (!can_look(array) || array->device_start == 0) {
        return;
    }
    const int64_t offset = offset_of(array);
    ck_loss unused = {0};
    const ck_range first = ck_first_loss_in(ck_range_shifted(host, offset), &unused);
    const bool is_all_lost = ck_range_size(first) == ck_range_size(host);
    const ck_range watched = watched_part(array, host);
    ck_range rest = first.end != 0 ? watched : (ck_range){0};
    for (int count = 0; count < MOST_PAGES && rest.start < rest.end; count++) {
        const ck_range run = ck_first_loss_in(ck_range_shifted(rest, offset), &unused);
        if (run.end == 0) {
            return;
        }
        const ck_range page = ck_pages_from(run.start - offset, 1);
        add_downloaded(ck_range_within(page, watched), offset, is_all_lost);
        rest.start = page.end;
    }
}
