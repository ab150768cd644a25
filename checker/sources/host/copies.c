#include "checker/sources/host/copies.h"

#include "checker/ledger/ledger.h"
#include "checker/policy/risk.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/comparing.h"
#include "checker/sources/host/host_reads.h"
#include "checker/sources/host/host_writes.h"
#include "checker/sources/pages/extents.h"

#include <string.h>

static bool has_arrays;

static ck_array *array_at(int64_t host) {
    return ck_array_in((ck_range){host, host + 1});
}

static void see_invalid(ck_range host) {
    ck_array *array = array_at(host.start);
    if (array != NULL && array->device_start != 0) {
        ck_writes_see_device(array, ck_range_within(host, array->range));
    }
}

void ck_copies_start(void) {
    ck_policy_tell(see_invalid);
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
    if (ck_range_size(array->watched) == 0) {
        ck_give_up(CK_ROW_UNWATCHED_ARRAY);
    }
}

static bool is_all_zeros(const char *bytes, int64_t count) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

// An initialiser may hold addresses, which differ by design. So only copies that began alike are
// compared.
void ck_copies_start_apart(ck_range host, const char *initial) {
    ck_array *array = array_at(host.start);
    const ck_range first = {host.start, ck_least(host.end, host.start + CK_MOST_REMAINS)};
    char *device = array != NULL ? ck_array_download(array, first) : NULL;
    array = array_at(host.start);
    if (array != NULL && device != NULL) {
        const int64_t bytes = ck_range_size(first);
        const bool began_alike =
            initial != NULL ? memcmp(device, initial, bytes) == 0 : is_all_zeros(device, bytes);
        ck_writes_see_copy(array, array->range);
        ck_comparing_see_start(array, first, began_alike ? device : NULL);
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

void ck_copies_replace(ck_range host, bool afresh) {
    if (!afresh) {
        ck_reads_compare(host);
    }
    ck_array *array = ck_array_in(host);
    if (array != NULL && array->device_start != 0) {
        ck_writes_see_upload(array, ck_range_within(host, array->range));
    }
}

// Nothing would see the host set what a download has left unset.
void ck_copies_are_alike(ck_range host) {
    ck_array *array = array_at(host.start);
    if (array != NULL && array->device_start != 0 && ck_pages_are_watched()) {
        ck_writes_see_copy(array, ck_range_within(host, array->range));
    } else {
        ck_emit_for_range(CK_FORGET_FAULTS, host, 0);
    }
}

void ck_copies_keep_remains(int64_t host) {
    ck_array *array = array_at(host);
    if (array == NULL || array->device_start == 0) {
        return;
    }
    const ck_range watched = ck_range_within(array->watched, array->range);
    ck_writes_report_in(watched);
    ck_range range = {ck_policy_first_invalid(watched).start, watched.end};
    range.end = ck_least(range.end, range.start + CK_MOST_REMAINS);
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
    ck_array_drop_twins(array);
    array->device_start = 0;
    ck_array_open_but_for(array, ck_policy_first_invalid);
}

bool ck_copies_are_followed(void) {
    return has_arrays;
}

void ck_copies_prepare(void) {
    ck_writes_report();
}

void ck_copies_prepare_array(ck_range host) {
    ck_writes_report_in(host);
}

void ck_copies_prepare_storage(int64_t device) {
    const ck_block *block = ck_block_at(device);
    if (block != NULL && block->host != 0) {
        ck_writes_report_in(ck_range_shifted(block->range, block->host - block->range.start));
    }
}

void ck_copies_may_change(ck_range host) {
    if (ck_array_in(host) != NULL || ck_policy_first_invalid(host).end != 0) {
        ck_emit_for_range(CK_MAY_CHANGE, host, 0);
    }
}

void ck_copies_forget(ck_range host) {
    for (ck_array *array = NULL; (array = ck_array_in(host)) != NULL;) {
        ck_array_remove(array);
    }
    ck_pages_protect(host, CK_FOR_COPIES, CK_OPEN);
    ck_emit_for_range(CK_FORGET_FAULTS, ck_pages_around(host), 0);
}
