#include "checker/sources/host/copies.h"

#include "checker/process/stakes.h"
#include "checker/process/totals.h"
#include "checker/sources/host/host_writes.h"
#include "checker/sources/host/lost_pages.h"
#include "checker/sources/pages/extents.h"

#include <string.h>

enum {
    MOST_REMAINS = 1 << 24 // in bytes, of one array
};

static CK_LIST(int64_t) paused; // the arrays' starts
static uint64_t operations;
static uint64_t operations_at_pause;
static int newest_site;
static bool has_arrays;

static ck_array *array_at(int64_t host) {
    return ck_array_in((ck_range){host, host + 1});
}

// Nothing is known of a paused array's host copy, so no read of either copy is a fault.
static bool is_paused(ck_array *array) {
    if (!array->is_paused && ck_array_is_too_costly(array)) {
        operations_at_pause = paused.count == 0 ? operations : operations_at_pause;
        CK_APPEND(paused, array->range.start);
        ck_count(CK_WATCHES_PAUSED);
        ck_array_clear(array);
        array->is_paused = true;
        ck_emit_for_range(CK_HOST_MAY_CHANGE, array->range, 0);
    }
    return array->is_paused;
}

static void resume_all(void) {
    const int count = paused.count;
    paused.count = 0;
    for (int i = 0; i < count; i++) {
        ck_array *array = array_at(paused.items[i]);
        if (array != NULL && array->is_paused) {
            ck_array_resume(array);
            ck_emit_for_range(CK_HOST_MAY_CHANGE, array->range, 0);
        }
    }
}

static void see_device_write(ck_range host) {
    ck_lost_pages_forget(host);
    ck_array *array = array_at(host.start);
    if (array != NULL && array->device_start != 0 && !array->is_paused) {
        ck_writes_see_device(array, ck_range_within(host, array->range));
    }
}

void ck_copies_start(void) {
    ck_tell_of_device_writes(see_device_write);
}

void ck_copies_map(ck_range host, int64_t device_start) {
    if (!ck_pages_are_watched() || ck_is_banned(ck_pages_around(host))) {
        ck_copies_forget(host);
        return;
    }
    const ck_extent *extent = ck_extent_at(host.start);
    const ck_array *array =
        ck_array_add(extent != NULL ? ck_range_within(host, extent->range) : host, device_start);
    has_arrays = true;
    ck_count(ck_range_size(array->watched) > 0 ? CK_ARRAYS_WATCHED : CK_ARRAYS_UNWATCHED);
}

static bool is_all_zeros(const char *bytes, int64_t count) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

// An initialiser may hold addresses, which differ by design. So only copies that began alike are
// compared.
void ck_copies_start_apart(ck_range host, const char *initial) {
    ck_array *array = array_at(host.start);
    const ck_range first = {host.start, ck_least(host.end, host.start + MOST_REMAINS)};
    char *device = array != NULL ? ck_array_download(array, first) : NULL;
    array = array_at(host.start);
    if (array != NULL && device != NULL) {
        const int64_t bytes = ck_range_size(first);
        const bool began_alike =
            initial != NULL ? memcmp(device, initial, bytes) == 0 : is_all_zeros(device, bytes);
        ck_writes_see_start(array, first, began_alike ? device : NULL);
    }
    free(device);
}

void ck_copies_attach(int64_t pointer) {
    ck_array *array = array_at(pointer);
    for (int i = 0; array != NULL && i < array->pointers.count; i++) {
        array = array->pointers.items[i] != pointer ? array : NULL;
    }
    if (array != NULL) {
        CK_APPEND(array->pointers, pointer);
    }
}

void ck_copies_are_alike(ck_range host) {
    ck_array *array = array_at(host.start);
    if (array != NULL && array->device_start != 0 && !is_paused(array)) {
        ck_writes_see_copy(array, ck_range_within(host, array->range));
    }
}

void ck_copies_keep_remains(int64_t host) {
    ck_array *array = array_at(host);
    if (array == NULL || array->device_start == 0 || is_paused(array)) {
        return;
    }
    const ck_range watched = ck_range_within(array->watched, array->range);
    ck_writes_report_in(watched);
    ck_range range = {ck_first_stale_in(watched).start, watched.end};
    range.end = ck_least(range.end, range.start + MOST_REMAINS);
    array = range.start != 0 ? array_at(host) : NULL;
    char *remains = array != NULL ? ck_array_download(array, range) : NULL;
    array = remains != NULL ? array_at(host) : NULL;
    if (array != NULL) {
        ck_array_keep_remains(array, remains, range);
    } else {
        free(remains);
    }
}

void ck_copies_unmap(int64_t host) {
    ck_array *array = array_at(host);
    if (array == NULL) {
        return;
    }
    array->device_start = 0;
    const ck_range kept = array->remains_range;
    if (ck_first_stale_in(kept).end == 0) {
        ck_array_clear(array);
        return;
    }
    ck_array_drop_twins(array);
    ck_array_protect(array, (ck_range){array->range.start, kept.start & -CK_PAGE}, CK_OPEN,
                     CK_OPEN);
    ck_array_protect(array, (ck_range){ck_pages_around(kept).end, array->range.end}, CK_OPEN,
                     CK_OPEN);
}

bool ck_copies_are_followed(void) {
    return has_arrays;
}

// A line that has not run before gets a full look, and so do all others ever more rarely.
void ck_copies_prepare(int site) {
    if (site > newest_site || ++operations > 2 * operations_at_pause) {
        newest_site = site > newest_site ? site : newest_site;
        resume_all();
    }
    ck_writes_report();
}

void ck_copies_prepare_array(ck_range host) {
    ck_array *array = ck_array_in(host);
    if (array != NULL && !is_paused(array)) {
        ck_writes_report_in(host);
    }
}

void ck_copies_prepare_storage(int64_t device) {
    const ck_range host = ck_host_copy_of(device);
    if (host.start < host.end) {
        ck_copies_prepare_array(host);
    }
}

void ck_copies_may_change(ck_range host) {
    ck_lost_pages_forget(host);
    for (ck_array *array = NULL; (array = ck_array_in(host)) != NULL;) {
        ck_emit_for_range(CK_HOST_MAY_CHANGE, ck_range_within(host, array->range), 0);
        host.start = array->range.end;
    }
}

void ck_copies_forget(ck_range host) {
    ck_lost_pages_forget(host);
    for (ck_array *array = NULL; (array = ck_array_in(host)) != NULL;) {
        ck_array_remove(array);
    }
}
