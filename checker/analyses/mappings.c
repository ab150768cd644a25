#include "checker/analyses/mappings.h"

#include "checker/analyses/shadow.h"
#include "checker/engine/ranges.h"

#include <stddef.h>

typedef struct {
    ck_range range;
    ck_mapped_array *array;
} storage;

static ck_ranges by_host;
static ck_ranges by_device;

ck_mapped_array *ck_mapped_on_device(ck_range range) {
    const storage *found = ck_ranges_first_in(&by_device, range);
    return found != NULL ? found->array : NULL;
}

ck_mapped_array *ck_mapped_on_host(ck_range range) {
    return ck_ranges_first_in(&by_host, range);
}

void ck_mapped_end(ck_range device) {
    for (storage *found = NULL; (found = ck_ranges_first_in(&by_device, device)) != NULL;) {
        ck_mapped_array *array = found->array;
        array->is_mapped = false;
        ck_ranges_remove(&by_device, found);
        if (ck_pairing_of(array) != 0) {
            ck_shadow_forget_stale(array->host);
            ck_shadow_forget_stale(array->allocation.range);
            ck_ranges_remove(&by_host, array);
        }
    }
}

void ck_mapped_remove(ck_range host) {
    for (ck_mapped_array *array = NULL; (array = ck_mapped_on_host(host)) != NULL;) {
        if (array->is_mapped) {
            ck_mapped_end(array->allocation.range);
        } else {
            ck_ranges_remove(&by_host, array);
        }
    }
}

ck_mapped_array *ck_mapped_add(const ck_allocation *allocation) {
    const ck_range device = allocation->range;
    const ck_range host = {allocation->host, allocation->host + ck_range_size(device)};
    ck_mapped_end(device);
    ck_mapped_remove(host);
    ck_mapped_array *array = ck_ranges_add(&by_host, host, sizeof *array);
    *array = (ck_mapped_array){host, *allocation, .is_mapped = true};
    storage *own = ck_ranges_add(&by_device, device, sizeof *own);
    own->array = array;
    return array;
}
