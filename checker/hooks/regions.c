// Target regions: which buffers each is handed. handed.c judges what that means.
#include "checker/core/dispatch.h"
#include "checker/core/findings.h"
#include "checker/core/handed.h"
#include "checker/core/history.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/core/trace.h"
#include "checker/core/work.h"
#include "checker/hooks/hooks.h"
#include "checker/hooks/map_list.h"

// What __tgt_target_kernel takes, from Clang 15 on.
typedef struct {
    uint32_t version;
    int count;
    ck_map_arrays items;
    uint64_t trip_count;
    uint64_t flags; // from version 2 on
} kernel_arguments;

enum {
    FLAG_NOWAIT = 1
};

static void hand_over_buffer(ck_region *region, int64_t address, bool direct) {
    const ck_buffer *buffer = ck_buffer_at(address);
    if (buffer != NULL) {
        ck_region_hand(region, ck_span_of_range(buffer->range), direct);
    }
}

static void report_pointer(ck_region *region, const char *kind, const ck_mapping *mapping) {
    ck_report(
        (ck_finding){kind, true, ck_region_site(region), "uses", .address = mapping->device_start});
}

// `is_device_ptr` passes a value, as `firstprivate` does. One that lies in a mapped host array is
// no number by chance.
static void take_value(ck_region *region, const ck_map_list *list, int i) {
    const int64_t value = list->items.starts[i];
    hand_over_buffer(region, value, true);
    const ck_mapping *mapping = ck_mapping_at(list->device, value);
    if (mapping != NULL && !(list->items.types[i] & CK_MAP_IMPLICIT) &&
        !ck_driver_reaches_host_memory()) {
        report_pointer(region, "host-pointer", mapping);
    }
}

static void take_unmapped(ck_region *region, const ck_map_list *list, int i) {
    const int64_t start = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    const int64_t type = list->items.types[i];
    const ck_mapping *elsewhere = bytes == 0 ? ck_mapping_on_any_device(start) : NULL;
    if (elsewhere != NULL && !ck_omp_is_present(list->device, start)) {
        report_pointer(region, "wrong-device", elsewhere);
    } else if (bytes == 0 || ck_buffer_at(start) != NULL) {
        hand_over_buffer(region, start, true);
    } else if (type & (CK_MAP_TO | CK_MAP_FROM)) {
        const bool writes = type & CK_MAP_FROM;
        ck_host_access(region->call, ck_span_of(start, bytes), writes, writes ? "writes" : "reads");
        if (type & CK_MAP_TO) {
            ck_history_escape_through(ck_address(start), bytes);
        }
    }
}

static void take_item(ck_region *region, const ck_map_list *list, int i) {
    const int64_t type = list->items.types[i];
    if (type & CK_MAP_LITERAL) {
        take_value(region, list, i);
        return;
    }
    const int64_t start = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    // An implicit map names a whole array or structure, of which only a part may be present.
    const ck_mapping *mapping =
        type & CK_MAP_PRIVATE ? NULL : ck_mapping_within(list->device, start, bytes);
    if (mapping == NULL) {
        take_unmapped(region, list, i);
        return;
    }
    if (type & CK_MAP_ALWAYS) {
        ck_map_copy(region->call, list, i, CK_MAP_TO | CK_MAP_FROM);
    }
    const ck_span whole = ck_mapped_span(mapping, mapping->host.start, INT64_MAX);
    const bool is_section = bytes > 0 && start >= mapping->host.start;
    ck_region_hand(region, is_section ? ck_mapped_span(mapping, start, bytes) : whole, true);
    for (int k = 0; k < mapping->attached.count; k++) {
        hand_over_buffer(region, mapping->attached.items[k], false);
    }
}

// All that the region was handed, and its plain items that come from or go to the host.
static ck_digest digest_items(const ck_region *region, const ck_map_list *list, int direction) {
    ck_digest total = {0};
    for (int i = 0; i < region->handed.count; i++) {
        const ck_span *span = &region->handed.items[i].span;
        const ck_buffer *buffer = ck_buffer_at(span->start);
        if (buffer != NULL && !buffer->holds_pointers) {
            ck_trace_add(&total, ck_digest_of_span(span, 0));
        }
    }
    for (int i = 0; i < list->count; i++) {
        const int64_t type = list->items.types[i];
        const void *host = ck_address(list->items.starts[i]);
        const bool may_be_structure = (type & CK_MAP_IMPLICIT) && list->items.sizes[i] > 8;
        if ((type & direction) && !(type & CK_MAP_LITERAL) && !may_be_structure &&
            !ck_omp_is_present(list->device, (int64_t)host)) {
            ck_trace_add(&total, ck_digest_on_host(host, list->items.sizes[i]));
        }
    }
    return total;
}

static void run_region(ck_call *call, const ck_map_list *list) {
    if (list->device < 0) {
        ck_forward(call);
        return;
    }
    ck_region region = {.call = call};
    for (int i = 0; i < list->count; i++) {
        take_item(&region, list, i);
    }
    ck_region_before(&region);
    const ck_digest input =
        ck_options.trace ? digest_items(&region, list, CK_MAP_TO) : (ck_digest){0};

    ck_operation operation = ck_trace_begin();
    const bool offloaded = ck_forward(call);
    if (offloaded) {
        ck_dispatch_count_construct();
    }
    if (offloaded && ck_options.trace) {
        operation.input = input;
        operation.output = digest_items(&region, list, CK_MAP_FROM);
        ck_trace_end(&operation, ck_region_site(&region), CK_HOST);
    }
    ck_region_after(&region);
}

// Within its task, a deferred region is made to block, so that its effects are there to see.
static void run_kernel(ck_call *call) {
    kernel_arguments *arguments = ck_pointer(call, 5);
    if (arguments->version >= 2) {
        arguments->flags &= ~(uint64_t)FLAG_NOWAIT;
    }
    const ck_map_list list = {ck_offload_device(call->words[1]), arguments->count,
                              arguments->items};
    run_region(call, &list);
}

static void run_for_clang_14(ck_call *call) {
    const ck_map_list list = ck_map_list_of(call, 3);
    run_region(call, &list);
}

const ck_hook ck_region_hooks[] = {
    {"__tgt_target_kernel?(_nowait)", run_kernel},
    {"__tgt_target_?(teams_)?(nowait_)mapper", run_for_clang_14},
    {0},
};
