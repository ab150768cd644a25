#include "checker/sources/llvm/data.h"

#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/llvm/runtime.h"
#include "checker/sources/statuses.h"
#include "checker/sources/trace.h"

static void emit(ck_call *call, ck_span span, ck_mode mode, int flags) {
    ck_emit_access(ck_access_by(&call->operation, ck_task_now().timeline, mode, flags), span);
}

// On a GPU, the driver has told of the copy already.
static void copied(ck_call *call, ck_span target, ck_span source) {
    if (call->operation.queued_work) {
        return;
    }
    ck_count(CK_COPIES);
    if (ck_block_at(source.start) != NULL) {
        emit(call, source, CK_READ, call->operation.is_deliberate ? CK_DELIBERATE : 0);
    }
    if (ck_block_at(target.start) != NULL) {
        emit(call, target, CK_WRITE, 0);
    }
}

static void uploaded(ck_call *call, ck_span device, ck_span host) {
    copied(call, device, host);
    ck_blocks_see_upload(ck_address(host.start), host.width, device.start);
    const ck_block *block = ck_block_at(device.start);
    if (ck_options.trace && block != NULL && !block->holds_pointers) {
        ck_traced traced = ck_trace_begin((ck_digest){0});
        traced.output = ck_digest_on_host(ck_address(host.start), host.width);
        ck_trace_end(&traced, ck_site_of(&call->operation), CK_OPENMP_TRACK);
    }
}

void ck_item_copied(ck_call *call, const ck_map_list *list, int i, int directions) {
    const ck_mapping *mapping = ck_mapping_of_item(list, i);
    if (mapping == NULL) {
        return;
    }
    const ck_span host = ck_span_of(list->items.starts[i], list->items.sizes[i]);
    const ck_span device = ck_mapped_span(mapping, host.start, host.width);
    if (list->items.types[i] & directions & CK_MAP_TO) {
        uploaded(call, device, host);
    }
    if (list->items.types[i] & directions & CK_MAP_FROM) {
        copied(call, host, device);
    }
}

static bool attaches(const ck_map_list *list, int i) {
    return list->items.types[i] & (CK_MAP_POINTER_AND_OBJECT | CK_MAP_ATTACH);
}

// Only a whole item that no other shares can be taken as unset: structures come in pieces.
static bool is_unset(const ck_map_list *list, int i) {
    const ck_map_arrays *items = &list->items;
    bool unset = items->mappers == NULL || items->mappers[i] == 0;
    for (int other = 0; other < list->count; other++) {
        const int64_t offset = items->starts[other] - items->starts[i];
        const int64_t pointer = items->bases[other] - items->starts[i];
        const bool inside = offset >= 0 && offset < items->sizes[i];
        const bool has_pointer = attaches(list, other) && pointer >= 0 && pointer < items->sizes[i];
        unset &= !(inside && (items->types[other] & CK_MAP_TO)) && !has_pointer;
    }
    return unset;
}

static void add_block(ck_call *call, ck_block block, bool unset, const char *name) {
    block.kind = CK_OF_OPENMP;
    ck_block_add(block, ck_site_of(&call->operation), CK_WHOLE | (unset ? CK_UNSET : 0), name);
    if (unset) {
        ck_contents_prepare(block.range.start);
    }
}

static void add_mapping(ck_call *call, const ck_map_list *list, int i) {
    const int64_t host = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    const int64_t start = ck_omp_device_address(list->device, host);
    if (start == 0 || start == host) {
        return;
    }
    char name[80] = "";
    const char *text = list->items.names != NULL ? list->items.names[i] : NULL;
    if (text != NULL && text[0] == ';' && strncmp(text, ";unknown;", 9) != 0) {
        snprintf(name, sizeof name, "%.*s", (int)strcspn(text + 1, ";\t\n"), text + 1);
    }
    ck_count(CK_MAPS);
    ck_status_see_construct();
    ck_mapping_add(list->device, (ck_range){host, host + bytes}, start)->owns_block = true;
    add_block(call, (ck_block){{start, start + bytes}, .device = list->device, .host = host},
              is_unset(list, i), name);
}

// A region that is handed a structure can reach what its pointers are attached to. Any region can
// reach the target of a global pointer.
static void attach(const ck_map_list *list, int i) {
    const int64_t pointer = list->items.bases[i];
    const bool is_global =
        ck_mapping_at(list->device, pointer) == NULL && ck_omp_is_present(list->device, pointer);
    const ck_mapping *pointee = ck_mapping_at(list->device, list->items.starts[i]);
    ck_mapping *owner = ck_mapping_at(list->device, pointer);
    if (pointee != NULL && is_global) {
        ck_emit_escape(pointee->device_start, true);
    }
    if (pointee == NULL || owner == NULL) {
        return;
    }
    ck_block *holder = ck_block_at(owner->device_start);
    if (holder != NULL) {
        holder->holds_pointers = true;
    }
    for (int k = 0; k < owner->attached.count; k++) {
        if (owner->attached.items[k] == pointee->device_start) {
            return;
        }
    }
    CK_APPEND(owner->attached, pointee->device_start);
}

// What the table lacks may still be present, as a global variable or through a mapper.
static void begin_data(ck_call *call) {
    const ck_map_list list = ck_map_list_of(call, 2);
    bool *is_new = ck_allocated(calloc(list.count + 1, sizeof *is_new));
    for (int i = 0; i < list.count; i++) {
        is_new[i] = ck_item_is_storage(&list, i) && ck_mapping_of_item(&list, i) == NULL &&
                    !ck_omp_is_present(list.device, list.items.starts[i]);
    }
    ck_forward(call);
    for (int i = 0; i < list.count; i++) {
        if (is_new[i] && ck_mapping_of_item(&list, i) == NULL) {
            add_mapping(call, &list, i);
        }
    }
    for (int i = 0; list.device >= 0 && i < list.count; i++) {
        if (attaches(&list, i)) {
            attach(&list, i);
        }
    }
    for (int i = 0; i < list.count; i++) {
        if (is_new[i] || (list.items.types[i] & CK_MAP_ALWAYS)) {
            ck_item_copied(call, &list, i, CK_MAP_TO);
        }
    }
    free(is_new);
}

// The runtime hands freed memory out again at once, and another thread may have it already.
static void free_block(ck_call *call, int64_t start, int64_t host) {
    ck_block *block = ck_block_at(start);
    if (block != NULL && block->kind == CK_OF_OPENMP && block->host == host) {
        emit(call, ck_span_of_range(block->range), CK_WRITE, CK_FREES);
        ck_block_remove(block, 0);
    }
}

static bool is_gone(const ck_map_list *list, int i) {
    const int64_t start = list->items.starts[i];
    const bool names_storage = (list->items.types[i] & (CK_MAP_LITERAL | CK_MAP_ATTACH)) == 0;
    return list->device >= 0 && names_storage && ck_mapping_at(list->device, start) != NULL &&
           !ck_omp_is_present(list->device, start);
}

// Only afterwards does the runtime show which items have lost their last reference.
static void end_data(ck_call *call) {
    const ck_map_list list = ck_map_list_of(call, 2);
    ck_forward(call);
    for (int i = 0; i < list.count; i++) {
        if ((list.items.types[i] & CK_MAP_ALWAYS) || is_gone(&list, i)) {
            ck_item_copied(call, &list, i, CK_MAP_FROM);
        }
    }
    for (int i = 0; i < list.count; i++) {
        ck_mapping *mapping =
            is_gone(&list, i) ? ck_mapping_at(list.device, list.items.starts[i]) : NULL;
        if (mapping != NULL && mapping->owns_block) {
            free_block(call, mapping->device_start, mapping->host.start);
            ck_mapping_remove(list.device, mapping);
        }
    }
}

static void update_data(ck_call *call) {
    const ck_map_list list = ck_map_list_of(call, 2);
    call->operation.is_deliberate = true;
    ck_forward(call);
    for (int i = 0; i < list.count; i++) {
        ck_item_copied(call, &list, i, CK_MAP_TO | CK_MAP_FROM);
        if ((list.items.types[i] & CK_MAP_NON_CONTIGUOUS) && !call->operation.queued_work) {
            ck_emit_escape(0, false);
        }
    }
}

static void allocate(ck_call *call) {
    ck_forward(call);
    const int device = ck_omp_device(ck_int(call, 1));
    if (call->result != 0 && device >= 0) {
        add_block(call, (ck_block){{call->result, call->result + call->words[0]}, .device = device},
                  true, NULL);
    }
}

static void release(ck_call *call) {
    free_block(call, call->words[0], 0);
    ck_forward(call);
}

static void associate(ck_call *call) {
    const int device = ck_omp_device(ck_int(call, 4));
    const int64_t *word = call->words;
    if (ck_forward(call) && device >= 0 && word[2] > 0) {
        ck_mapping_add(device, (ck_range){word[0], word[0] + word[2]}, word[1] + word[3]);
    }
}

static void disassociate(ck_call *call) {
    const int device = ck_omp_device(ck_int(call, 1));
    ck_mapping *mapping =
        ck_forward(call) && device >= 0 ? ck_mapping_at(device, call->words[0]) : NULL;
    if (mapping != NULL) {
        ck_mapping_remove(device, mapping);
    }
}

static void copy(ck_call *call) {
    const ck_span target = ck_span_of(call->words[0] + call->words[3], call->words[2]);
    const ck_span source = ck_span_of(call->words[1] + call->words[4], call->words[2]);
    call->operation.is_deliberate = true;
    if (ck_forward(call)) {
        (ck_omp_device(ck_int(call, 6)) < 0 ? uploaded : copied)(call, target, source);
    }
}

// Those that run in a task of the runtime's may write at any time.
static void copy_unseen(ck_call *call) {
    ck_forward(call);
    if (!call->operation.queued_work) {
        ck_emit_escape(call->words[0], false);
        ck_emit_escape(ck_is_named(call, "cpy") ? call->words[1] : call->words[0], false);
        ck_count_unmodelled(call->routine->activity.name);
    }
}

const ck_hook ck_data_hooks[] = {
    {"__tgt_target_data_begin_?(nowait_)mapper", begin_data},
    {"__tgt_target_data_end_?(nowait_)mapper", end_data},
    {"__tgt_target_data_update_?(nowait_)mapper", update_data},
    {"omp_target_alloc", allocate},
    {"omp_target_free", release},
    {"omp_target_associate_ptr", associate},
    {"omp_target_disassociate_ptr", disassociate},
    {"omp_target_memcpy", copy},
    {"omp_target_mem@(cpy_*|set*)", copy_unseen},
    {0},
};
