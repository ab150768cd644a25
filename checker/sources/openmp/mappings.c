#include "checker/sources/openmp/mappings.h"

#include "checker/engine/ranges.h"

static ck_ranges mappings[CK_MOST_DEVICES];

int ck_device_if_followed(int device) {
    if (device >= CK_MOST_DEVICES) {
        ck_give_up(CK_ROW_MOST_DEVICES);
        return -1;
    }
    return device;
}

ck_mapping *ck_mapping_add(int device, ck_range host, int64_t device_start) {
    for (ck_mapping *stale = NULL; (stale = ck_ranges_first_in(&mappings[device], host)) != NULL;) {
        ck_mapping_remove(device, stale);
    }
    ck_mapping *mapping = ck_ranges_add(&mappings[device], host, sizeof *mapping);
    mapping->device_start = device_start;
    return mapping;
}

void ck_mapping_remove(int device, ck_mapping *mapping) {
    free(mapping->attached.items);
    ck_ranges_remove(&mappings[device], mapping);
}

ck_mapping *ck_mapping_at(int device, int64_t host) {
    return ck_ranges_at(&mappings[device], host);
}

ck_mapping *ck_mapping_within(int device, int64_t host, int64_t bytes) {
    return ck_ranges_first_in(&mappings[device], (ck_range){host, host + ck_greatest(bytes, 1)});
}

ck_mapping *ck_mapping_on_any_device(int64_t host) {
    ck_mapping *mapping = NULL;
    for (int device = 0; mapping == NULL && device < CK_MOST_DEVICES; device++) {
        mapping = ck_mapping_at(device, host);
    }
    return mapping;
}

ck_span ck_mapped_span(const ck_mapping *mapping, int64_t host, int64_t bytes) {
    return ck_span_of(mapping->device_start + host - mapping->host.start,
                      ck_least(bytes, mapping->host.end - host));
}
