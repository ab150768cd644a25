#include "checker/sources/llvm/mappings.h"

#include "checker/engine/ranges.h"
#include "checker/sources/llvm/runtime.h"

static ck_ranges mappings[CK_MOST_DEVICES];

ck_map_list ck_map_list_of(const ck_call *call, int first) {
    const ck_map_arrays items = {ck_pointer(call, first + 1), ck_pointer(call, first + 2),
                                 ck_pointer(call, first + 3), ck_pointer(call, first + 4),
                                 ck_pointer(call, first + 5), ck_pointer(call, first + 6)};
    return (ck_map_list){ck_omp_device(call->words[1]), ck_int(call, first), items};
}

bool ck_item_is_storage(const ck_map_list *list, int i) {
    const int64_t other = CK_MAP_PRIVATE | CK_MAP_LITERAL | CK_MAP_NON_CONTIGUOUS | CK_MAP_ATTACH;
    return list->device >= 0 && list->items.sizes[i] > 0 && (list->items.types[i] & other) == 0;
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

ck_mapping *ck_mapping_of_item(const ck_map_list *list, int i) {
    return ck_item_is_storage(list, i) ? ck_mapping_at(list->device, list->items.starts[i]) : NULL;
}

ck_span ck_mapped_span(const ck_mapping *mapping, int64_t host, int64_t bytes) {
    return ck_span_of(mapping->device_start + host - mapping->host.start,
                      ck_least(bytes, mapping->host.end - host));
}
