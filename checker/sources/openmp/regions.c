#include "checker/sources/openmp/regions.h"

#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/sample.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/launch.h"
#include "checker/sources/openmp/data.h"
#include "checker/sources/openmp/on_host.h"
#include "checker/sources/openmp/transfers.h"
#include "checker/sources/openmp/turns.h"
#include "checker/sources/pages/pages.h"
#include "checker/sources/statuses.h"

#include <string.h>

typedef struct {
    ck_call *call;
    const ck_map_list *list;
    bool has_own_maps;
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
    if (mapping != NULL && !mapping->is_global && !(list->items.types[i] & CK_MAP_IMPLICIT) &&
        ck_block_at(value) == NULL) {
        const int64_t device_start = mapping->device_start;
        if (!ck_gpu_reaches_host_memory()) {
            report(own, CK_HOST_ADDRESS, device_start);
        }
    }
}

// A private structure may hold device addresses.
static void take_pointers_in(region *own, ck_range host) {
    int64_t word = 0;
    host.end = ck_range_size(host) <= CK_LARGEST_POINTER_TABLE ? host.end : host.start;
    for (; ck_range_size(host) >= (int64_t)sizeof word; host.start += sizeof word) {
        memcpy(&word, ck_address(host.start), sizeof word);
        add_block(own, word, false);
    }
}

static void take_unmapped(region *own, int i) {
    const ck_map_list *list = own->list;
    const int64_t start = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    const ck_mapping *elsewhere = bytes == 0 ? ck_mapping_on_any_device(start) : NULL;
    const int64_t device_start = elsewhere != NULL ? elsewhere->device_start : 0;
    if (elsewhere != NULL && !list->runtime->is_present(list->device, start)) {
        report(own, CK_OTHER_DEVICE, device_start);
    } else if (bytes == 0) {
        add_block(own, start, true);
    } else if (list->items.types[i] & CK_MAP_TO) {
        take_pointers_in(own, (ck_range){start, start + bytes});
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
    if (bytes == 0 && start != 0 && ck_block_at(start) == NULL) {
        ck_item_need((ck_item){&own->call->operation, list->device, {start, start}});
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

static ck_operands operands_of(const region *own) {
    ck_operands operands = {CK_IS_REGION, ck_site_of(&own->call->operation),
                            .arguments = ck_items_hash_of_values(own->list),
                            .has_unseen_arrays = !ck_items_are_plain(own->list)};
    for (int i = 0; i < own->targets.count; i++) {
        const ck_array_operand array = {ck_span_of_range(own->targets.items[i]), true, true};
        CK_APPEND(operands.arrays, array);
    }
    return operands;
}

// Storage is watched only on the host device, and only where the checker has allocated it.
static bool is_sampled(ck_range target) {
    const ck_extent *extent = ck_extent_at(target.start);
    return extent != NULL && extent->kind == CK_STORAGE && ck_range_size(extent->pages) > 0 &&
           ck_pages_are_watched();
}

static ck_launch describe(const region *own) {
    ck_launch launch = {ck_access_by(&own->call->operation, ck_task_now().timeline, CK_READ, 0)};
    for (int i = 0; i < own->list->count; i++) {
        const bool is_value = own->list->items.types[i] & CK_MAP_LITERAL;
        ck_launch_add_argument(&launch, is_value ? own->list->items.starts[i] : 0);
    }
    for (int i = 0; i < own->targets.count; i++) {
        ck_launch_add_argument(&launch, ck_range_size(own->targets.items[i]));
        ck_launch_add_reach(&launch, own->targets.items[i]);
    }
    return launch;
}

// The host device's pages show what a region touches.
static bool run_on_host_device(const region *own) {
    ck_launch launch = describe(own);
    const bool is_observed = ck_policy_observes(&launch);
    ck_sample *sample = ck_sample_begin(&launch, is_observed);
    const bool has_run = own->has_own_maps ? ck_data_run_within_maps(own->call, own->list)
                                           : ck_data_run_region(own->call, own->list);
    if (ck_sample_end(sample) && is_observed) {
        launch.access.flags |= CK_INCOMPLETE;
        ck_give_up(CK_ROW_REGIONS_AT_ONCE);
    }
    if (has_run && !own->call->operation.launched) {
        ck_give_up(CK_ROW_NO_CELLS_ON_HOST);
        ck_launch_emit(&launch, is_observed ? CK_WAS_OBSERVED : CK_WAS_SAMPLED_OUT, NULL);
    }
    ck_launch_free(&launch);
    return has_run;
}

static void emit_unobserved(const region *own, bool has_sample) {
    ck_operation *operation = &own->call->operation;
    bool is_whole = has_sample;
    for (int i = 0; !operation->observed && i < own->targets.count; i++) {
        if (!has_sample || !is_sampled(own->targets.items[i])) {
            const int flags = own->is_named.items[i] ? CK_NAMED : 0;
            ck_emit_access(ck_access_by(operation, ck_task_now().timeline, CK_MAY_USE, flags),
                           ck_span_of_range(own->targets.items[i]));
            is_whole = false;
        }
    }
    if (!operation->observed && !has_sample) {
        ck_launch launch = describe(own);
        launch.reach.count = 0;
        ck_launch_emit(&launch, CK_WAS_UNSEEN, NULL);
        ck_launch_free(&launch);
    }
    if (!operation->launched && !is_whole) {
        ck_give_up(CK_ROW_JUDGED_BY_ARGUMENTS);
    }
}

static bool launch(region *own) {
    ck_call *call = own->call;
    call->operation.named = own->targets.items;
    call->operation.named_count = own->targets.count;
    ck_operands operands = {0};
    if (ck_inspects()) {
        operands = operands_of(own);
        ck_inspect_before(&operands);
    }
    const bool has_sample = ck_storage_is_in_use();
    const bool has_run = has_sample ? run_on_host_device(own) : ck_data_run_region(call, own->list);
    if (!has_run) {
        ck_give_up(CK_ROW_REGION_ON_HOST);
    } else {
        ck_count(CK_REGIONS);
        ck_status_see_construct();
        emit_unobserved(own, has_sample);
    }
    if (ck_inspects()) {
        ck_inspect_after(&operands, has_run);
    }
    return has_run;
}

// Whether another thread may make or end one of its mappings meanwhile.
static bool has_unsettled_item(const ck_map_list *list) {
    const ck_task task = ck_task_now();
    for (int i = 0; i < list->count; i++) {
        const ck_mapping *mapping = ck_mapping_of_item(list, i);
        if (mapping == NULL && ck_item_is_storage(list, i) && ck_turn_is_taken()) {
            return true;
        }
        const bool is_anothers =
            mapping != NULL && mapping->owns_block && mapping->creator != task.timeline;
        if (is_anothers || (mapping != NULL && mapping->is_shared)) {
            return true;
        }
    }
    return false;
}

// On the host device, a copy within the region's own call leaves the storage open for its kernel.
static bool would_hide_kernel(const ck_map_list *list) {
    const int64_t forced_upload = CK_MAP_ALWAYS | CK_MAP_TO;
    bool found = false;
    for (int i = 0; ck_storage_is_in_use() && i < list->count; i++) {
        found |= (list->items.types[i] & forced_upload) == forced_upload;
    }
    return found;
}

// It takes two more calls of the runtime, which a few scalars are worth only now and then.
static bool follows_own_maps(ck_call *call, const ck_map_list *list) {
    if (ck_inspects() || ck_options.transfers) {
        return ck_items_are_plain(list) && ck_data_has_new_item(list, 1);
    }
    if (ck_options.order_only || !ck_items_are_plain(list)) {
        return false;
    }
    return ck_data_has_new_item(list, CK_SMALLEST_OWN_MAP) ||
           (ck_data_has_new_item(list, 1) && ck_policy_is_new(ck_site_of(&call->operation), 0)) ||
           has_unsettled_item(list) || would_hide_kernel(list);
}

static bool shares_memory;

void ck_regions_share_memory(void) {
    shares_memory = true;
}

// What a region touches of the host's own memory is not seen. With no other work, it can't matter.
static void give_up_if_memory_is_shared(void) {
    const ck_timeline timeline = ck_task_now().timeline;
    if (shares_memory &&
        (timeline != CK_HOST || ck_policy_has_pending(timeline, CK_EVERYWHERE, true))) {
        ck_give_up(CK_ROW_UNIFIED_MEMORY);
    }
}

void ck_region_run(ck_call *call, const ck_map_list *list) {
    if (list->device < 0) {
        ck_give_up(CK_ROW_REGION_ON_HOST);
        ck_region_run_on_host(call, list);
        return;
    }
    ck_copies_prepare();
    ck_data_prepare(call, list);
    const bool has_own_maps = follows_own_maps(call, list);
    if (has_own_maps) {
        ck_data_open(call, list);
    } else {
        ck_data_pass(call, list, CK_MAP_TO);
    }
    give_up_if_memory_is_shared();
    region own = {call, list, has_own_maps};
    for (int i = 0; i < list->count; i++) {
        take_item(&own, i);
    }
    for (int i = 0; i < own.targets.count; i++) {
        ck_copies_prepare_storage(own.targets.items[i].start);
    }
    const bool has_run = launch(&own);
    if (has_own_maps) {
        ck_data_close(call, list, has_run);
    } else {
        ck_data_pass(call, list, CK_MAP_FROM);
    }
    free(own.targets.items);
    free(own.is_named.items);
}
