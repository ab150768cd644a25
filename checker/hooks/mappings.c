// OpenMP's data constructs and its device memory routines.
#include "checker/core/deferred.h"
#include "checker/core/dispatch.h"
#include "checker/core/history.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/core/trace.h"
#include "checker/core/work.h"
#include "checker/hooks/hooks.h"
#include "checker/hooks/map_list.h"

#include <string.h>

static bool is_storage(const ck_map_list *list, int i) {
    const int64_t other = CK_MAP_PRIVATE | CK_MAP_LITERAL | CK_MAP_NON_CONTIGUOUS;
    return list->device >= 0 && list->items.sizes[i] > 0 && (list->items.types[i] & other) == 0;
}

static ck_mapping *mapping_of(const ck_map_list *list, int i) {
    return is_storage(list, i) ? ck_mapping_at(list->device, list->items.starts[i]) : NULL;
}

static bool is_deliberate(const ck_call *call) {
    return ck_is_named(call, "update");
}

static void trace_upload(ck_call *call, const ck_span *host) {
    ck_operation operation = ck_trace_begin();
    operation.output = ck_digest_on_host(ck_address(host->start), host->width);
    const int deferred = ck_deferred_running();
    ck_trace_end(&operation, deferred != 0 ? deferred : ck_site_of(call), CK_HOST);
}

static void upload(ck_call *call, ck_span host, ck_span device, bool plain) {
    ck_host_access(call, host, false, "reads");
    ck_host_access(call, device, true, "writes");
    ck_history_write(&device);
    ck_buffer *buffer = ck_buffer_at(device.start);
    if (ck_history_escape_through(ck_address(host.start), host.width) && buffer != NULL) {
        buffer->holds_pointers = true;
    }
    if (ck_options.trace && plain && buffer != NULL && !buffer->holds_pointers) {
        trace_upload(call, &host);
    }
}

void ck_map_copy(ck_call *call, const ck_map_list *list, int i, int directions) {
    const ck_mapping *mapping = mapping_of(list, i);
    if (mapping == NULL) {
        return;
    }
    const ck_span host = ck_span_of(list->items.starts[i], list->items.sizes[i]);
    const ck_span device = ck_mapped_span(mapping, host.start, host.width);
    const int64_t copies = list->items.types[i] & directions;
    if (copies & CK_MAP_TO) {
        upload(call, host, device, mapping->attached.count == 0);
    }
    if (copies & CK_MAP_FROM) {
        ck_host_access(call, device, false, "reads");
        ck_host_access(call, host, true, "writes");
        ck_history_read(call, &device, is_deliberate(call));
    }
}

static void name_buffer(ck_buffer *buffer, const ck_map_list *list, int i) {
    const char *text = list->items.names != NULL ? list->items.names[i] : NULL;
    if (text != NULL && text[0] == ';' && strncmp(text, ";unknown;", 9) != 0) {
        snprintf(buffer->name, sizeof buffer->name, "%.*s", (int)strcspn(text + 1, ";\t\n"),
                 text + 1);
    }
}

// Only a whole item that no other shares can be taken as unset: structures come in pieces.
static bool is_unset(const ck_map_list *list, int i) {
    const ck_map_arrays *items = &list->items;
    bool unset = items->mappers == NULL || items->mappers[i] == 0;
    for (int other = 0; other < list->count; other++) {
        const int64_t offset = items->starts[other] - items->starts[i];
        const int64_t pointer = items->bases[other] - items->starts[i];
        const bool inside = offset >= 0 && offset < items->sizes[i];
        const bool attaches = (items->types[other] & CK_MAP_POINTER_AND_OBJECT) && pointer >= 0 &&
                              pointer < items->sizes[i];
        unset &= !(inside && (items->types[other] & CK_MAP_TO)) && !attaches;
    }
    return unset;
}

static void add_mapping(ck_call *call, const ck_map_list *list, int i) {
    const int64_t host = list->items.starts[i];
    const int64_t bytes = list->items.sizes[i];
    const int64_t start = ck_omp_device_address(list->device, host);
    if (start == 0 || start == host) {
        return;
    }
    ck_dispatch_count_construct();
    ck_mapping_add(list->device, host, bytes, start)->owns_buffer = true;
    name_buffer(ck_history_begin(call, start, bytes, list->device, is_unset(list, i)), list, i);
}

// A region that is handed a structure can reach what its pointers are attached to. Any region can
// reach the target of a global pointer.
static void attach(const ck_map_list *list, int i) {
    const ck_mapping *pointee = ck_mapping_at(list->device, list->items.starts[i]);
    ck_mapping *owner = ck_mapping_at(list->device, list->items.bases[i]);
    if (pointee == NULL) {
        return;
    }
    if (owner == NULL) {
        ck_history_escape_through(&pointee->device_start, sizeof pointee->device_start);
        return;
    }
    ck_buffer *holder = ck_buffer_at(owner->device_start);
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
        is_new[i] = is_storage(&list, i) && mapping_of(&list, i) == NULL &&
                    !ck_omp_is_present(list.device, list.items.starts[i]);
    }
    ck_forward(call);
    for (int i = 0; i < list.count; i++) {
        if (is_new[i] && mapping_of(&list, i) == NULL) {
            add_mapping(call, &list, i);
        }
    }
    for (int i = 0; list.device >= 0 && i < list.count; i++) {
        if (list.items.types[i] & CK_MAP_POINTER_AND_OBJECT) {
            attach(&list, i);
        }
    }
    for (int i = 0; i < list.count; i++) {
        if (is_new[i] || (list.items.types[i] & CK_MAP_ALWAYS)) {
            ck_map_copy(call, &list, i, CK_MAP_TO);
        }
    }
    free(is_new);
}

static void free_buffer(ck_call *call, int64_t start) {
    ck_buffer *buffer = ck_buffer_at(start);
    if (buffer != NULL) {
        ck_host_access(call, ck_span_of_range(buffer->range), true, "frees");
        ck_buffer_remove(buffer);
    }
}

// Only afterwards does the runtime show which items have lost their last reference.
static void end_data(ck_call *call) {
    const ck_map_list list = ck_map_list_of(call, 2);
    ck_forward(call);
    for (int i = 0; i < list.count; i++) {
        const bool gone =
            mapping_of(&list, i) != NULL && !ck_omp_is_present(list.device, list.items.starts[i]);
        if (gone || (list.items.types[i] & CK_MAP_ALWAYS)) {
            ck_map_copy(call, &list, i, CK_MAP_FROM);
        }
    }
    for (int i = 0; list.device >= 0 && i < list.count; i++) {
        const bool literal = list.items.types[i] & CK_MAP_LITERAL;
        ck_mapping *mapping = literal ? NULL : ck_mapping_at(list.device, list.items.starts[i]);
        if (mapping != NULL && mapping->owns_buffer &&
            !ck_omp_is_present(list.device, mapping->host.start)) {
            free_buffer(call, mapping->device_start);
            ck_mapping_remove(list.device, mapping);
        }
    }
}

static void update_data(ck_call *call) {
    const ck_map_list list = ck_map_list_of(call, 2);
    for (int i = 0; i < list.count; i++) {
        ck_map_copy(call, &list, i, CK_MAP_TO | CK_MAP_FROM);
        if (list.items.types[i] & CK_MAP_NON_CONTIGUOUS) {
            ck_note_unseen_work();
        }
    }
    ck_forward(call);
}

static void allocate(ck_call *call) {
    ck_forward(call);
    const int device = ck_offload_device(ck_int(call, 1));
    if (call->result != 0 && device >= 0) {
        ck_history_begin(call, call->result, call->words[0], device, true);
    }
}

static void release(ck_call *call) {
    free_buffer(call, call->words[0]);
    ck_forward(call);
}

static void associate(ck_call *call) {
    const int device = ck_offload_device(ck_int(call, 4));
    if (ck_forward(call) && device >= 0 && call->words[2] > 0) {
        ck_mapping_add(device, call->words[0], call->words[2], call->words[1] + call->words[3]);
    }
}

static void disassociate(ck_call *call) {
    const int device = ck_offload_device(ck_int(call, 1));
    ck_mapping *mapping =
        ck_forward(call) && device >= 0 ? ck_mapping_at(device, call->words[0]) : NULL;
    if (mapping != NULL) {
        ck_mapping_remove(device, mapping);
    }
}

static void copy(ck_call *call) {
    const ck_span target = ck_span_of(call->words[0] + call->words[3], call->words[2]);
    const ck_span source = ck_span_of(call->words[1] + call->words[4], call->words[2]);
    if (ck_offload_device(ck_int(call, 6)) < 0) {
        upload(call, source, target, true);
    } else {
        ck_host_access(call, source, false, "reads");
        ck_host_access(call, target, true, "writes");
        ck_history_read(call, &source, true);
        ck_history_write(&target);
    }
    ck_forward(call);
}

static void copy_unseen(ck_call *call) {
    ck_history_escape(call->words[0]);
    ck_history_escape(call->words[1]);
    ck_dispatch_count_unmodelled(call);
    ck_forward(call);
}

const ck_hook ck_mapping_hooks[] = {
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
