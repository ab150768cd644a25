#include "checker/sources/host/array.h"

#include "checker/engine/ranges.h"
#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/policy/risk.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/pages/extents.h"

#include <string.h>

static ck_ranges arrays;
static int twin_count;

ck_array *ck_array_in(ck_range range) {
    return ck_ranges_first_in(&arrays, range);
}

ck_array *ck_array_add(ck_range range, int64_t device_start) {
    for (ck_array *old = NULL; (old = ck_array_in(range)) != NULL;) {
        ck_array_remove(old);
    }
    ck_array *array = ck_ranges_add(&arrays, range, sizeof *array);
    array->device_start = device_start;
    array->watched = ck_watchable_alone(range);
    ck_pages_note(range);
    return array;
}

static int64_t page_count(const ck_array *array) {
    return ck_range_size(ck_pages_around(array->range)) / CK_PAGE;
}

void ck_array_drop_twins(ck_array *array) {
    for (int64_t i = 0; array->twins != NULL && i < page_count(array); i++) {
        const int64_t page = ck_pages_around(array->range).start + i * CK_PAGE;
        if (ck_twin_of(array, page) != NULL && ck_range_has(array->watched, page)) {
            ck_emit_for_range(CK_MAY_CHANGE, ck_array_part(array, page), 0);
        }
        ck_twin_remove(array, page);
    }
    array->written_pages.count = 0;
}

void ck_array_keep_remains(ck_array *array, char *remains, ck_range range) {
    static int64_t kept_bytes;
    kept_bytes -= ck_range_size(array->remains_range);
    free(array->remains);
    const bool fits = kept_bytes + ck_range_size(range) <= CK_MOST_REMAINS_IN_ALL;
    free(fits ? NULL : remains);
    array->remains = fits ? remains : NULL;
    array->remains_range = fits ? range : (ck_range){0};
    kept_bytes += ck_range_size(array->remains_range);
}

ck_range ck_array_pages(const ck_array *array, ck_range range) {
    const ck_range around = range.start < range.end ? ck_pages_around(range) : (ck_range){0};
    return ck_range_within(around, array->watched);
}

static void open_pages(const ck_array *array, ck_range range) {
    ck_pages_protect(ck_array_pages(array, range), CK_FOR_COPIES, CK_OPEN);
    ck_emit_for_range(CK_MAY_REWRITE, ck_range_within(range, array->range), 0);
}

void ck_array_open_but_for(const ck_array *array, ck_range (*first_in)(ck_range)) {
    int64_t start = ck_pages_around(array->range).start;
    ck_range rest = ck_range_within(array->watched, array->range);
    for (ck_range run; (run = first_in(rest)).end != 0; rest.start = start) {
        open_pages(array, (ck_range){start, ck_pages_around(run).start});
        start = ck_pages_around(run).end;
    }
    open_pages(array, (ck_range){start, array->range.end});
}

void ck_array_remove(ck_array *array) {
    ck_array_drop_twins(array);
    ck_array_open_but_for(array, ck_policy_first_fault);
    ck_array_keep_remains(array, NULL, (ck_range){0});
    free((void *)array->twins);
    free(array->written_pages.items);
    free(array->pointers.items);
    ck_ranges_remove(&arrays, array);
}

void ck_array_unpair(ck_array *array) {
    const ck_range pages = array->watched;
    const ck_range device = ck_range_shifted(array->range, ck_array_offset(array));
    ck_emit(&(ck_event){CK_FREE, .allocation = {device, .host = array->range.start}});
    ck_array_remove(array);
    ck_pages_protect(pages, CK_FOR_COPIES, CK_OPEN);
}

ck_range ck_array_part(const ck_array *array, int64_t page) {
    return ck_range_within(ck_pages_from(page, 1), array->range);
}

static int64_t number_of(const ck_array *array, int64_t page) {
    return page / CK_PAGE - array->range.start / CK_PAGE;
}

ck_twin *ck_twin_of(const ck_array *array, int64_t page) {
    return array->twins != NULL ? array->twins[number_of(array, page)] : NULL;
}

ck_twin *ck_twin_add(ck_array *array, int64_t page) {
    if (twin_count == CK_MOST_TWINNED_PAGES) {
        return NULL;
    }
    if (array->twins == NULL) {
        // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): `page` is one of its pages
        array->twins = (ck_twin **)ck_allocated(calloc(page_count(array), sizeof(void *)));
    }
    twin_count++;
    return array->twins[number_of(array, page)] = CK_NEW(ck_twin);
}

void ck_twin_remove(ck_array *array, int64_t page) {
    if (ck_twin_of(array, page) != NULL) {
        free(array->twins[number_of(array, page)]);
        array->twins[number_of(array, page)] = NULL;
        twin_count--;
    }
}

ck_range ck_window_at(int64_t address, int *stops) {
    const int64_t most_bits = __builtin_ctz(CK_MOST_COMPARED_BYTES / CK_PAGE);
    const int64_t bits = ck_least(*stops / CK_STOPS_PER_DOUBLING, most_bits);
    *stops += bits < most_bits;
    return ck_pages_from(address, (int64_t)1 << bits);
}

static void copy_on_host(char *copy, ck_range device) {
    ck_pages_exempt(device, false);
    memcpy(copy, ck_address(device.start), ck_range_size(device));
    ck_pages_end_exemption(device, false);
}

// The runtime is not asked, since this thread may have been stopped anywhere.
char *ck_array_download(ck_array *array, ck_range host) {
    const size_t bytes = ck_range_size(host);
    const ck_range device = ck_range_shifted(host, ck_array_offset(array));
    const ck_block *of_cuda = ck_cuda_block_at(device.start);
    char *copy = malloc(bytes); // NOLINT(clang-analyzer-optin.portability.UnixAPI): 0 is harmless
    if (copy == NULL) {
        return NULL;
    }
    bool done = true;
    if (array->device_start == 0) {
        done = host.start >= array->remains_range.start && host.end <= array->remains_range.end;
        if (done) {
            memcpy(copy, array->remains + (host.start - array->remains_range.start), bytes);
        }
    } else if (of_cuda != NULL) {
        done = ck_cuda_download(of_cuda->context, copy, device.start, bytes);
    } else if (ck_extent_at(device.start) != NULL) {
        copy_on_host(copy, device);
    } else {
        done = false;
    }
    if (!done) {
        free(copy);
    }
    return done ? copy : NULL;
}

// A mapper attaches pointers unseen, but then the device's value is an address of its own.
bool ck_array_has_pointer_at(const ck_array *array, int64_t address, ck_range known,
                             const char *device) {
    const int64_t start = address & -8;
    int64_t value = 0;
    if (start >= known.start && start + 8 <= known.end) {
        memcpy(&value, device + (start - known.start), sizeof value);
    }
    bool found = ck_block_at(value) != NULL || ck_storage_around(value) != NULL;
    for (int i = 0; i < array->pointers.count; i++) {
        const int64_t pointer = array->pointers.items[i];
        found |= address >= pointer && address < pointer + (int64_t)sizeof(void *);
    }
    return found;
}

void ck_emit_for_range(ck_event_kind kind, ck_range range, int site) {
    const ck_piece piece = {ck_span_of_range(range)};
    if (piece.span.width > 0) {
        ck_emit(&(ck_event){kind, .access = {.site = site, .bytes = {&piece, 1}}});
    }
}
