#include "checker/sources/host/host_reads.h"

#include "checker/interpose/modules.h"
#include "checker/process/stakes.h"
#include "checker/sources/host/host_writes.h"

#include <string.h>

enum {
    MOST_COMPARED_BYTES = 1 << 20, // for one read
    MOST_RUNS = 1 << 16,           // of one call
    MOST_DOWNLOADS = 16,           // for one call
    MOST_STEPS = 2048,             // in one array, since the device wrote to it
};

// Whether the host is known not to have written the page since the analyses last heard.
static bool is_followed(const ck_array *array, int64_t address) {
    if (ck_range_has(array->watched, address)) {
        return ck_page_protection(address, CK_FOR_COPIES) != CK_OPEN;
    }
    return ck_twin_of(array, address) != NULL;
}

static int64_t first_in_run(const ck_array *array, ck_range run, const char *device) {
    const char *host = ck_address(run.start);
    if (memcmp(host, device, ck_range_size(run)) == 0) {
        return 0;
    }
    for (int64_t i = 0; i < ck_range_size(run); i++) {
        if (host[i] != device[i] && is_followed(array, run.start + i) &&
            !ck_array_has_pointer_at(array, run.start + i, run, device)) {
            return run.start + i;
        }
    }
    return 0;
}

// The first stale byte in a part of one array, or 0.
static int64_t first_stale_byte(ck_array *array, ck_range range) {
    range.start = ck_first_stale_in(range).start;
    range.end = ck_least(range.end, range.start + MOST_COMPARED_BYTES);
    range = array->device_start == 0 ? ck_range_within(range, array->remains_range) : range;
    const bool may_have_one = range.start != 0 && range.start < range.end && !array->is_paused;
    char *device = may_have_one ? ck_array_download(array, range) : NULL;
    array = ck_array_in(range);
    if (device == NULL || array == NULL) {
        free(device);
        return 0;
    }
    int64_t found = 0;
    ck_pages_exempt(range, false);
    for (ck_range run = {.end = range.start}; found == 0 && run.end != 0;) {
        run = ck_first_stale_in((ck_range){run.end, range.end});
        found = run.end != 0 ? first_in_run(array, run, device + (run.start - range.start)) : 0;
    }
    ck_pages_end_exemption(range, false);
    free(device);
    return found;
}

// Returns whether to go on looking.
static bool judge_run(ck_range run, int site, int *downloads) {
    for (ck_array *array = NULL; (array = ck_array_in(run)) != NULL;) {
        const ck_range part = ck_range_within(run, array->range);
        run.start = part.end;
        if (ck_first_stale_in(part).end == 0) {
            continue;
        }
        const int64_t found = first_stale_byte(array, part);
        if (found != 0) {
            ck_emit_for_range(CK_HOST_READS_OTHER, (ck_range){found, found + 1}, site);
        }
        if (found != 0 || ++*downloads == MOST_DOWNLOADS) {
            return false;
        }
    }
    return true;
}

void ck_reads_see_call(const ck_access *access) {
    const ck_range hull = ck_bytes_range(access->bytes);
    if (ck_array_in(hull) == NULL) {
        return;
    }
    ck_writes_report_in(hull);
    int runs = 0;
    int downloads = 0;
    for (int i = 0; i < access->bytes.count; i++) {
        const ck_piece *piece = &access->bytes.items[i];
        for (int64_t run = 0; !piece->partial && run < ck_span_runs(&piece->span); run++) {
            const int64_t start = ck_span_run_start(&piece->span, run);
            if (++runs > MOST_RUNS || !judge_run((ck_range){start, start + piece->span.width},
                                                 access->site, &downloads)) {
                return;
            }
        }
    }
}

static ck_array *array_watched_at(int64_t address) {
    ck_array *array = ck_array_in(ck_pages_from(address, 1));
    return array != NULL && ck_range_has(array->watched, address) ? array : NULL;
}

// Learns how far the array is fresh from the touch on. The end of that is 0 for the whole window.
static ck_range look_ahead(ck_array *array, const ck_touch *touch, ck_range window) {
    const ck_range ahead = {touch->bytes.start, window.end};
    return (ck_range){ahead.start, first_stale_byte(array, ck_range_within(ahead, array->range))};
}

// A halo shares its page with the interior, so the reads there are stopped one by one.
void ck_reads_see_touch(const ck_touch *touch) {
    const int64_t address = touch->bytes.start;
    ck_array *array = array_watched_at(address);
    if (array == NULL) {
        ck_pages_lower(touch->bytes, CK_FOR_COPIES, CK_OPEN);
        return;
    }
    ck_range window = ck_pages_from(address, 1);
    ck_range clean = array->clean;
    if (address < clean.start || touch->bytes.end > clean.end) {
        window = ck_array_window(array, address);
        clean = touch->site != 0 ? look_ahead(array, touch, window) : (ck_range){0};
        array = array_watched_at(address);
        if (array == NULL) {
            return;
        }
        array->clean = clean;
    }
    const ck_range page = ck_array_part(array, address);
    const bool may_follow = (clean.end != 0 && clean.end < page.end) ||
                            ck_first_stale_in((ck_range){page.start, address}).end != 0;
    ck_array_charge(array, 1, 0);
    if (clean.end != 0 && clean.end < touch->bytes.end) {
        ck_emit_for_range(CK_HOST_READS_OTHER, (ck_range){clean.end, clean.end + 1}, touch->site);
        ck_array_protect(array, array->range, CK_OPEN, CK_READ_ONLY);
    } else if (!may_follow || !ck_may_pass_alone(touch) || touch->site == 0 ||
               ++array->steps > MOST_STEPS || ck_array_is_too_costly(array)) {
        window.end = clean.end != 0 ? ck_greatest(clean.end & -CK_PAGE, page.end) : window.end;
        ck_array_protect(array, window, CK_OPEN, CK_READ_ONLY);
    }
}
