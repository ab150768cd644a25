#include "checker/sources/openmp/data.h"

#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/host/traffic.h"
#include "checker/sources/libc/heap.h"
#include "checker/sources/openmp/on_host.h"
#include "checker/sources/openmp/routines.h"
#include "checker/sources/openmp/transfers.h"
#include "checker/sources/openmp/turns.h"
#include "offload/timer.h"

typedef struct {
    ck_call *call;
    const ck_map_list *list;
    bool is_region;
} construct;

static ck_item item_of(construct own, int i) {
    return (ck_item){&own.call->operation, own.list->device, ck_item_range(own.list, i),
                     own.is_region};
}

static bool attaches(const ck_map_list *list, int i) {
    return list->items.types[i] & (CK_MAP_POINTER_AND_OBJECT | CK_MAP_ATTACH);
}

// Only a whole item that no other shares can be taken as unset: structures come in pieces.
static bool is_unset(const ck_map_list *list, int i) {
    const ck_map_arrays *items = &list->items;
    bool unset = !ck_item_has_mapper(list, i);
    for (int other = 0; other < list->count; other++) {
        const int64_t offset = items->starts[other] - items->starts[i];
        const int64_t pointer = items->bases[other] - items->starts[i];
        const bool inside = offset >= 0 && offset < items->sizes[i];
        const bool has_pointer = attaches(list, other) && pointer >= 0 && pointer < items->sizes[i];
        unset &= !(inside && (items->types[other] & CK_MAP_TO)) && !has_pointer;
    }
    return unset;
}

// A pointer that is about to be attached may have just been set.
void ck_data_prepare(ck_call *call, const ck_map_list *list) {
    if (list->device < 0) {
        return;
    }
    for (int i = 0; i < list->count; i++) {
        const ck_item item = item_of((construct){call, list}, i);
        if (ck_item_is_storage(list, i)) {
            ck_item_check(item);
        }
        if (attaches(list, i) && !(list->items.types[i] & CK_MAP_LITERAL)) {
            ck_copies_prepare_array((ck_range){list->items.bases[i], list->items.bases[i] + 1});
        }
    }
    if (!ck_items_are_plain(list)) {
        ck_copies_prepare();
    }
}

// On the host device nothing tells what a mapper or a strided update has copied.
static bool take(ck_step step, ck_call *call, const ck_map_list *list, int copy_flags) {
    ck_runtime_copy_flags = copy_flags;
    ck_heap_expect_storage(list->items.sizes, list->count);
    const double start = sd_seconds();
    const bool has_run = list->runtime->take(step, call, list);
    if (ck_options.transfers && step != CK_RUN_REGION) {
        ck_transfers_add_time(ck_site_of(&call->operation), sd_seconds() - start);
    }
    ck_runtime_copy_flags = 0;
    ck_heap_expect_storage(NULL, 0);
    ck_call_ends_exemptions();
    if (!ck_items_are_plain(list)) {
        ck_give_up(CK_ROW_MAPPER);
    }
    if (!ck_items_are_plain(list) && !call->operation.queued_work) {
        ck_emit_escape(0, false);
    }
    return has_run;
}

static int flags_for(const ck_map_list *list) {
    return CK_SERIALISED | (ck_items_are_plain(list) ? CK_TRANSFER : 0);
}

bool ck_data_run_region(ck_call *call, const ck_map_list *list) {
    const int flags = ck_data_has_new_item(list, 1) ? CK_SERIALISED : flags_for(list);
    return take(CK_RUN_REGION, call, list, flags);
}

bool ck_data_run_within_maps(ck_call *call, const ck_map_list *list) {
    int64_t *types = ck_allocated(calloc(list->count + 1, sizeof *types));
    ck_map_list inner = *list;
    inner.items.types = types;
    for (int i = 0; i < list->count; i++) {
        types[i] = list->items.types[i] & ~CK_MAP_ALWAYS;
    }
    const bool has_run = ck_data_run_region(call, &inner);
    free(types);
    return has_run;
}

bool ck_data_has_new_item(const ck_map_list *list, int64_t least_bytes) {
    bool found = false;
    for (int i = 0; i < list->count && !found; i++) {
        found = list->items.sizes[i] >= least_bytes && ck_item_is_new(list, i);
    }
    return found;
}

static void create(construct own, int i) {
    const ck_map_list *list = own.list;
    ck_item item = item_of(own, i);
    item.has_no_margin = list->items.types[i] & CK_MAP_PACKED;
    const int64_t start = list->runtime->device_address(list->device, item.host.start);
    if (start == 0 || start == item.host.start || ck_mapping_of_item(list, i) != NULL) {
        return;
    }
    char name[sizeof((ck_block){0}.name)];
    ck_item_name(list, i, name, sizeof name);
    const bool is_transient = own.is_region && !own.call->operation.is_openacc;
    const int flags = (is_unset(list, i) ? CK_UNSET : 0) | (is_transient ? CK_TRANSIENT : 0);
    const bool is_paired = !ck_item_has_mapper(list, i) && !(list->items.types[i] & CK_MAP_OPAQUE);
    ck_item_create(item, start, flags, name, is_paired);
}

static void copy(construct own, int i, int direction, ck_copy_reason reason) {
    const int64_t type = own.list->items.types[i];
    reason = type & CK_MAP_ALWAYS ? CK_ON_REQUEST : reason;
    const ck_mapping *mapping = ck_mapping_of_item(own.list, i);
    if (mapping == NULL || !(type & direction) ||
        (reason == CK_NOT_MADE && (type & CK_MAP_IMPLICIT))) {
        return;
    }
    const ck_item item = item_of(own, i);
    const ck_span device = ck_mapped_span(mapping, item.host.start, ck_range_size(item.host));
    ck_item_copy(item, direction == CK_MAP_TO,
                 ck_item_has_mapper(own.list, i) ? CK_NOT_MADE : reason);
    if (direction == CK_MAP_TO && reason != CK_NOT_MADE) {
        ck_routines_see_upload(own.call, device, item.host.start);
    }
}

static void foretell_copy(construct own, int i, int direction, bool is_by_count) {
    const int64_t type = own.list->items.types[i];
    if ((type & direction) && (is_by_count || (type & CK_MAP_ALWAYS)) &&
        ck_item_is_storage(own.list, i) && ck_items_are_plain(own.list)) {
        ck_item_foretell_copy(item_of(own, i), direction == CK_MAP_TO);
    }
}

static void replace_items(construct own, const bool *were_new) {
    for (int i = 0; i < own.list->count; i++) {
        const int64_t type = own.list->items.types[i];
        const bool is_forced = (type & CK_MAP_ALWAYS) || own.call->operation.is_deliberate;
        if ((were_new != NULL && were_new[i]) ||
            (is_forced && (type & CK_MAP_TO) && ck_mapping_of_item(own.list, i) != NULL)) {
            ck_item_replace(item_of(own, i));
        }
    }
}

static ck_if_absent if_absent(int64_t type, bool was_new) {
    if (type & CK_MAP_PRESENT) {
        return CK_WOULD_FAIL;
    }
    return (type & CK_MAP_TO) && !was_new ? CK_WOULD_UPLOAD : CK_WOULD_ALLOCATE;
}

static void enter_items(construct own, const bool *were_new) {
    const ck_map_list *list = own.list;
    for (int i = 0; i < list->count; i++) {
        const bool was_new = were_new != NULL && were_new[i];
        if (ck_item_is_storage(list, i)) {
            ck_item_enter(item_of(own, i), if_absent(list->items.types[i], was_new));
            copy(own, i, CK_MAP_TO, was_new ? CK_BY_COUNT : CK_NOT_MADE);
        }
    }
    for (int i = 0; list->device >= 0 && i < list->count; i++) {
        if (attaches(list, i) && !(list->items.types[i] & CK_MAP_LITERAL)) {
            ck_item_attach(item_of(own, i), list->items.bases[i]);
        }
    }
}

// A bare pointer into a mapping has one too, as in `use_device_ptr`.
static bool has_reference(const ck_map_list *list, int i) {
    const int64_t own_copy = CK_MAP_LITERAL | CK_MAP_PRIVATE | CK_MAP_ATTACH;
    return list->device >= 0 && !(list->items.types[i] & own_copy);
}

static void begin(construct own) {
    const ck_map_list *list = own.list;
    bool *were_new = ck_allocated(calloc(list->count + 1, sizeof *were_new));
    ck_turn_begin();
    for (int i = 0; i < list->count; i++) {
        were_new[i] = ck_item_is_new(list, i);
        if (ck_item_is_storage(list, i)) {
            ck_item_announce(item_of(own, i));
        }
        foretell_copy(own, i, CK_MAP_TO, were_new[i]);
    }
    replace_items(own, were_new);
    take(own.is_region ? CK_OPEN_OWN_MAPS : CK_BEGIN_DATA, own.call, list, flags_for(list));
    for (int i = 0; i < list->count; i++) {
        if (were_new[i]) {
            create(own, i);
        }
    }
    enter_items(own, were_new);
    for (int i = 0; i < list->count; i++) {
        if (has_reference(list, i)) {
            ck_item_refer(item_of(own, i));
        }
    }
    ck_turn_end();
    free(were_new);
}

static bool is_gone(const ck_map_list *list, int i) {
    const int64_t start = list->items.starts[i];
    const bool names_storage = (list->items.types[i] & (CK_MAP_LITERAL | CK_MAP_ATTACH)) == 0;
    return list->device >= 0 && names_storage && ck_mapping_at(list->device, start) != NULL &&
           !list->runtime->is_present(list->device, start);
}

static void leave_items(construct own) {
    for (int i = 0; i < own.list->count; i++) {
        const int64_t type = own.list->items.types[i];
        if (has_reference(own.list, i)) {
            ck_item_leave(item_of(own, i), type & CK_MAP_DELETE, type & CK_MAP_FROM);
        }
        const ck_mapping *mapping = ck_mapping_of_item(own.list, i);
        if (mapping != NULL) {
            foretell_copy(own, i, CK_MAP_FROM, mapping->owns_block && mapping->references <= 0);
        }
    }
}

static void set_ending(const ck_map_list *list, bool is_in_runtime) {
    for (int i = 0; list->device >= 0 && i < list->count; i++) {
        const ck_mapping *mapping = ck_mapping_at(list->device, list->items.starts[i]);
        if (mapping != NULL && mapping->owns_block) {
            ck_block_set_ending(mapping->device_start, is_in_runtime && mapping->references <= 0);
        }
    }
}

// Only afterwards does the runtime show which items have lost their last reference.
static void end(construct own) {
    const ck_map_list *list = own.list;
    ck_turn_begin();
    leave_items(own);
    set_ending(list, true);
    take(own.is_region ? CK_CLOSE_OWN_MAPS : CK_OTHER_DATA, own.call, list, flags_for(list));
    for (int i = 0; i < list->count; i++) {
        copy(own, i, CK_MAP_FROM, is_gone(list, i) ? CK_BY_COUNT : CK_NOT_MADE);
    }
    for (int i = 0; i < list->count; i++) {
        if (is_gone(list, i)) {
            ck_item_end(item_of(own, i));
        }
    }
    set_ending(list, false);
    ck_turn_end();
}

void ck_data_open(ck_call *call, const ck_map_list *list) {
    begin((construct){call, list, true});
}

void ck_data_close(ck_call *call, const ck_map_list *list, bool has_run) {
    int64_t *types = ck_allocated(calloc(list->count + 1, sizeof *types));
    ck_map_list closing = *list;
    closing.items.types = types;
    for (int i = 0; i < list->count; i++) {
        types[i] = list->items.types[i] & (has_run ? ~0 : ~CK_MAP_FROM);
    }
    end((construct){call, &closing, true});
    free(types);
}

void ck_data_pass(ck_call *call, const ck_map_list *list, int direction) {
    const construct own = {call, list, true};
    if (direction == CK_MAP_TO) {
        for (int i = 0; i < list->count; i++) {
            if (ck_item_is_storage(list, i)) {
                ck_item_announce(item_of(own, i));
            }
        }
        replace_items(own, NULL);
        enter_items(own, NULL);
        return;
    }
    for (int i = 0; i < list->count; i++) {
        if (ck_item_is_storage(list, i)) {
            ck_item_leave(item_of(own, i), false, true);
            copy(own, i, CK_MAP_FROM, CK_NOT_MADE);
        }
    }
}

static void find_absent_items(construct own) {
    for (int i = 0; i < own.list->count; i++) {
        if (ck_item_is_storage(own.list, i) && ck_mapping_of_item(own.list, i) == NULL) {
            ck_item_need(item_of(own, i));
        }
    }
}

void ck_data_begin(ck_call *call, const ck_map_list *list) {
    ck_host_sections_begin(list);
    ck_data_prepare(call, list);
    begin((construct){call, list});
}

void ck_data_end(ck_call *call, const ck_map_list *list) {
    ck_host_sections_end(list);
    ck_data_prepare(call, list);
    find_absent_items((construct){call, list});
    end((construct){call, list});
}

// A stop within the runtime's copy would have all of both arrays opened, however small the copy.
// A `nowait` construct's copy is staged, and leaves the host's side closed.
static void exempt_sections(construct own) {
    for (int i = 0; i < own.list->count; i++) {
        const ck_mapping *mapping = ck_mapping_of_item(own.list, i);
        const bool downloads = own.list->items.types[i] & CK_MAP_FROM;
        if (mapping != NULL && ck_storage_is_in_use()) {
            const ck_range host = ck_range_within(ck_item_range(own.list, i), mapping->host);
            const int64_t offset = mapping->device_start - mapping->host.start;
            if (ck_task_now().site == 0) {
                ck_exempt_for_call(host, downloads, true, 0);
            }
            ck_exempt_for_call(ck_range_shifted(host, offset), !downloads, true, 0);
        }
    }
}

// Where an item is not in the table, the driver alone tells of its copy.
void ck_data_update(ck_call *call, const ck_map_list *list) {
    const construct own = {call, list};
    bool are_known = true;
    for (int i = 0; i < list->count; i++) {
        are_known &= list->items.sizes[i] == 0 || ck_mapping_of_item(list, i) != NULL;
    }
    call->operation.is_deliberate = true;
    ck_data_prepare(call, list);
    find_absent_items(own);
    replace_items(own, NULL);
    if (are_known && ck_items_are_plain(list)) {
        exempt_sections(own);
    }
    for (int i = 0; are_known && i < list->count; i++) {
        foretell_copy(own, i, CK_MAP_TO, true);
        foretell_copy(own, i, CK_MAP_FROM, true);
    }
    take(CK_OTHER_DATA, call, list, are_known ? flags_for(list) : 0);
    for (int i = 0; i < list->count; i++) {
        copy(own, i, CK_MAP_TO, CK_ON_REQUEST);
        copy(own, i, CK_MAP_FROM, CK_ON_REQUEST);
    }
}
