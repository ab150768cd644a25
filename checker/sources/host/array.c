#include "checker/sources/host/array.h"

#include "checker/engine/ranges.h"
#include "checker/interpose/modules.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/pages/extents.h"

#include <string.h>

enum {
    MOST_TWINS = 1 << 16,
    MOST_REMAINS_IN_ALL = 1 << 28, // bytes
    BYTES_PER_CALL = 1 << 16,
    // Watching is paused only for an array that has cost its share, in a process that has too.
    COST_OF_AN_ARRAY = 256,
    COST_OF_A_PROCESS = 20000,
    COST_AFTER_A_PAUSE = 64,
    LONGEST_WINDOW = 4096,
};

static ck_ranges arrays;
static int twin_count;
static int64_t all_bytes;

ck_array *ck_array_in(ck_range range) {
    return ck_ranges_first_in(&arrays, range);
}

// One that is mapped again and again keeps its record, and so its cost.
ck_array *ck_array_add(ck_range range, int64_t device_start) {
    ck_array *array = ck_array_in(range);
    if (array != NULL && array->range.start == range.start && array->range.end == range.end) {
        ck_array_clear(array);
    } else {
        while ((array = ck_array_in(range)) != NULL) {
            ck_array_remove(array);
        }
        array = ck_ranges_add(&arrays, range, sizeof *array);
    }
    array->device_start = device_start;
    array->watched = ck_watchable_alone(range);
    array->pointers.count = 0;
    ck_pages_note(range);
    return array;
}

static int64_t page_count(const ck_array *array) {
    return ck_range_size(ck_pages_around(array->range)) / CK_PAGE;
}

void ck_array_drop_twins(ck_array *array) {
    for (int64_t i = 0; array->twins != NULL && i < page_count(array); i++) {
        ck_twin_remove(array, ck_pages_around(array->range).start + i * CK_PAGE);
    }
    array->written_pages.count = 0;
}

void ck_array_keep_remains(ck_array *array, char *remains, ck_range range) {
    static int64_t kept_bytes;
    kept_bytes -= ck_range_size(array->remains_range);
    free(array->remains);
    const bool fits = kept_bytes + ck_range_size(range) <= MOST_REMAINS_IN_ALL;
    free(fits ? NULL : remains);
    array->remains = fits ? remains : NULL;
    array->remains_range = fits ? range : (ck_range){0};
    kept_bytes += ck_range_size(array->remains_range);
}

void ck_array_clear(ck_array *array) {
    ck_array_protect(array, array->range, CK_OPEN, CK_OPEN);
    ck_array_drop_twins(array);
    ck_array_keep_remains(array, NULL, (ck_range){0});
    array->clean = (ck_range){0};
    array->stops = array->steps = 0;
}

void ck_array_remove(ck_array *array) {
    ck_array_clear(array);
    free((void *)array->twins);
    free(array->written_pages.items);
    free(array->pointers.items);
    ck_ranges_remove(&arrays, array);
}

void ck_array_protect(ck_array *array, ck_range range, ck_protection least, ck_protection most) {
    const ck_range around = range.start < range.end ? ck_pages_around(range) : (ck_range){0};
    const ck_range pages = ck_range_within(around, array->watched);
    const uint64_t before = ck_pages_changes();
    if (least == most) {
        ck_pages_protect(pages, CK_FOR_COPIES, least);
    } else if (least > CK_OPEN) {
        ck_pages_raise(pages, CK_FOR_COPIES, least);
    } else {
        ck_pages_lower(pages, CK_FOR_COPIES, most);
    }
    if (most != CK_CLOSED) {
        array->closed = (ck_range){0};
    }
    ck_array_charge(array, (int64_t)(ck_pages_changes() - before), ck_range_size(pages) / 64);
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
    if (twin_count == MOST_TWINS) {
        return NULL;
    }
    if (array->twins == NULL) {
        // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): `page` is one of its pages
        array->twins = (ck_twin **)ck_allocated(calloc(page_count(array), sizeof(void *)));
    }
    twin_count++;
    ck_array_charge(array, 0, CK_PAGE);
    return array->twins[number_of(array, page)] = CK_NEW(ck_twin);
}

void ck_twin_remove(ck_array *array, int64_t page) {
    if (ck_twin_of(array, page) != NULL) {
        free(array->twins[number_of(array, page)]);
        array->twins[number_of(array, page)] = NULL;
        twin_count--;
    }
}

ck_range ck_array_window(ck_array *array, int64_t address) {
    const int64_t pages = (int64_t)1 << ck_least(array->stops++ / 4, __builtin_ctz(LONGEST_WINDOW));
    return ck_range_within(ck_pages_from(address, pages), array->watched);
}

static void copy_on_host(char *copy, ck_range device) {
    ck_pages_exempt(device, false);
    memcpy(copy, ck_address(device.start), ck_range_size(device));
    ck_pages_end_exemption(device, false);
}

// The runtime is not asked, since this thread may have been stopped anywhere.
char *ck_array_download(ck_array *array, ck_range host) {
    const size_t bytes = ck_range_size(host);
    const ck_range device = ck_range_shifted(host, array->device_start - array->range.start);
    const ck_block *of_cuda = ck_cuda_block_at(device.start);
    char *copy = malloc(bytes); // NOLINT(clang-analyzer-optin.portability.UnixAPI): 0 is harmless
    ck_array_charge(array, 1, (int64_t)bytes);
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

void ck_array_charge(ck_array *array, int64_t calls, int64_t bytes) {
    array->cost += calls * BYTES_PER_CALL + bytes;
    all_bytes += calls * BYTES_PER_CALL + bytes;
}

bool ck_array_is_too_costly(const ck_array *array) {
    return array->cost / BYTES_PER_CALL > COST_OF_AN_ARRAY &&
           all_bytes / BYTES_PER_CALL > COST_OF_A_PROCESS;
}

void ck_array_resume(ck_array *array) {
    array->is_paused = false;
    array->cost = (int64_t)(COST_OF_AN_ARRAY - COST_AFTER_A_PAUSE) * BYTES_PER_CALL;
}

void ck_emit_for_range(ck_event_kind kind, ck_range range, int site) {
    const ck_piece piece = {ck_span_of_range(range)};
    if (piece.span.width > 0) {
        ck_emit(&(ck_event){kind, .access = {.site = site, .bytes = {&piece, 1}}});
    }
}
