#include "checker/sources/llvm/regions.h"

#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/driver/own_work.h"
#include "checker/sources/llvm/data.h"
#include "checker/sources/llvm/runtime.h"
#include "checker/sources/statuses.h"
#include "checker/sources/trace.h"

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

typedef struct {
    ck_call *call;
    const ck_map_list *list;
    CK_LIST(ck_range) targets; // the device memory that it can use
    CK_LIST(bool) is_named;    // for each; or else it is only reached through a structure
} region;

static void add_target(region *own, ck_range range, bool is_named) {
    for (int i = 0; i < own->targets.count; i++) {
        if (own->targets.items[i].start == range.start && own->targets.items[i].end == range.end) {
            own->is_named.items[i] |= is_named;
            return;
        }
    }
    CK_APPEND(own->targets, range);
    CK_APPEND(own->is_named, is_named);
}

static void add_block(region *own, int64_t address, bool is_named) {
    const ck_block *block = ck_block_at(address);
    if (block != NULL) {
        add_target(own, block->range, is_named);
    }
}

static void report(region *own, ck_fact_kind what, int64_t device_start) {
    ck_emit_fact(
        (ck_fact){what, ck_site_of(&own->call->operation), CK_MAY_USE, .address = device_start});
}

// `is_device_ptr` passes a value, as `firstprivate` does. One that lies in a mapped host array is
// no number by chance.
static void take_value(region *own, int i) {
    const ck_map_list *list = own->list;
    const int64_t value = list->items.starts[i];
    add_block(own, value, true);
    const ck_mapping *mapping = ck_mapping_at(list->device, value);
    if (mapping != NULL && !(list->items.types[i] & CK_MAP_IMPLICIT) &&
        ck_block_at(value) == NULL) {
        const int64_t device_start = mapping->device_start;
        if (!ck_gpu_reaches_host_memory()) {
            report(own, CK_HOST_ADDRESS, device_start);
        }
    }
}

static void take_unmapped(region *own, int i) {
    const ck_map_list *list = own->list;
    const int64_t start = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    const ck_mapping *elsewhere = bytes == 0 ? ck_mapping_on_any_device(start) : NULL;
    const int64_t device_start = elsewhere != NULL ? elsewhere->device_start : 0;
    if (elsewhere != NULL && !ck_omp_is_present(list->device, start)) {
        report(own, CK_OTHER_DEVICE, device_start);
    } else if (bytes == 0) {
        add_block(own, start, true);
    } else if (list->items.types[i] & CK_MAP_TO) {
        ck_blocks_see_upload(ck_address(start), bytes, 0);
    }
}

static void take_item(region *own, int i) {
    const ck_map_list *list = own->list;
    const int64_t type = list->items.types[i];
    const int64_t start = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    if (type & CK_MAP_ATTACH) {
        return;
    }
    if (type & CK_MAP_LITERAL) {
        take_value(own, i);
        return;
    }
    // An implicit map names a whole array or structure, of which only a part may be present.
    const ck_mapping *mapping =
        type & CK_MAP_PRIVATE ? NULL : ck_mapping_within(list->device, start, bytes);
    if (mapping == NULL) {
        take_unmapped(own, i);
        return;
    }
    const bool is_section = bytes > 0 && start >= mapping->host.start;
    const ck_span span = is_section ? ck_mapped_span(mapping, start, bytes)
                                    : ck_mapped_span(mapping, mapping->host.start, INT64_MAX);
    add_target(own, ck_range_of_span(&span), true);
    for (int k = 0; k < mapping->attached.count; k++) {
        add_block(own, mapping->attached.items[k], false);
    }
}

// All that the region can use, and its plain items that come from or go to the host.
static ck_digest digest_items(const region *own, int direction) {
    const ck_map_list *list = own->list;
    ck_digest total = {0};
    for (int i = 0; i < own->targets.count; i++) {
        const ck_span span = ck_span_of_range(own->targets.items[i]);
        ck_trace_add_span(&total, &span, 0);
    }
    for (int i = 0; i < list->count; i++) {
        const int64_t type = list->items.types[i];
        const void *host = ck_address(list->items.starts[i]);
        const bool may_be_structure = (type & CK_MAP_IMPLICIT) && list->items.sizes[i] > 8;
        if ((type & direction) && !(type & (CK_MAP_LITERAL | CK_MAP_ATTACH)) && !may_be_structure &&
            !ck_omp_is_present(list->device, (int64_t)host)) {
            ck_trace_add(&total, ck_digest_on_host(host, list->items.sizes[i]));
        }
    }
    return total;
}

static void copy_always(const region *own, int direction) {
    for (int i = 0; i < own->list->count; i++) {
        if (own->list->items.types[i] & CK_MAP_ALWAYS) {
            ck_item_copied(own->call, own->list, i, direction);
        }
    }
}

static void emit_region(const region *own) {
    ck_operation *operation = &own->call->operation;
    ck_count(CK_REGIONS);
    ck_status_see_construct();
    if (!operation->launched) {
        ck_count(CK_LAUNCHES_UNOBSERVED);
    }
    copy_always(own, CK_MAP_TO);
    for (int i = 0; !operation->observed && i < own->targets.count; i++) {
        const int flags = own->is_named.items[i] ? CK_NAMED : 0;
        ck_emit_access(ck_access_by(operation, ck_task_now().timeline, CK_MAY_USE, flags),
                       ck_span_of_range(own->targets.items[i]));
    }
    copy_always(own, CK_MAP_FROM);
}

static void run_region(ck_call *call, const ck_map_list *list) {
    if (list->device < 0) {
        ck_count(CK_REGIONS_ON_HOST);
        ck_forward(call);
        return;
    }
    region own = {call, .list = list};
    for (int i = 0; i < list->count; i++) {
        take_item(&own, i);
    }
    call->operation.named = own.targets.items;
    call->operation.named_count = own.targets.count;
    ck_traced traced =
        ck_trace_begin(ck_options.trace ? digest_items(&own, CK_MAP_TO) : (ck_digest){0});
    if (ck_forward(call)) {
        emit_region(&own);
        if (ck_options.trace) {
            traced.output = digest_items(&own, CK_MAP_FROM);
            ck_trace_end(&traced, ck_site_of(&call->operation), CK_OPENMP_TRACK);
        }
    } else {
        ck_count(CK_REGIONS_ON_HOST);
    }
    free(own.targets.items);
    free(own.is_named.items);
}

// Within its task, a deferred region is made to block, so that the task's end is the region's.
static void run_kernel(ck_call *call) {
    kernel_arguments *arguments = ck_pointer(call, 5);
    if (arguments->version >= 2) {
        arguments->flags &= ~(uint64_t)FLAG_NOWAIT;
    }
    const ck_map_list list = {ck_omp_device(call->words[1]), arguments->count, arguments->items};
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
