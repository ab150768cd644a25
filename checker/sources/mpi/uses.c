#include "checker/sources/mpi/uses.h"

#include "checker/engine/index.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/driver/attach.h"
#include "checker/sources/mpi/library.h"

static void add_use(ck_uses *uses, ck_bytes bytes, ck_mode mode, ck_need need) {
    const ck_block *block = ck_block_at(bytes.items[0].span.start);
    const bool is_on_host = block == NULL || block->kind == CK_PINNED;
    CK_APPEND(*uses, ((ck_use){ck_bytes_copy(bytes), mode, need, is_on_host}));
}

// A datatype made of addresses may reach from the stack to the heap, or to a device.
void ck_uses_add(ck_uses *uses, ck_layout *layout, ck_mode mode, ck_need need) {
    ck_layout_tidy(layout);
    for (int first = 0, next = 0; first < layout->count; first = next) {
        int64_t end = layout->items[first].span.start;
        for (; next < layout->count && layout->items[next].span.start - end < CK_WIDEST_GAP;
             next++) {
            end = ck_greatest(end, ck_span_end(&layout->items[next].span));
        }
        add_use(uses, (ck_bytes){layout->items + first, next - first}, mode, need);
    }
    free(layout->items);
    *layout = (ck_layout){0};
}

void ck_uses_free(ck_uses *uses) {
    for (int i = 0; i < uses->count; i++) {
        free((void *)uses->items[i].bytes.items);
    }
    free(uses->items);
    *uses = (ck_uses){0};
}

// The call may crash, so the finding must not be left waiting behind a kernel.
static void get_into_log(int site) {
    static ck_index logged;
    if (ck_index_find(&logged, site) == NULL && ck_queue_length() > 0) {
        ck_driver_finish();
    }
    ck_index_get(&logged, site, sizeof(uint64_t));
}

void ck_uses_check_addresses(const ck_uses *uses, ck_operation *operation) {
    for (int i = 0; i < uses->count; i++) {
        const ck_use *use = &uses->items[i];
        const int64_t start = use->bytes.items[0].span.start;
        const ck_block *block = use->is_on_host ? NULL : ck_cuda_block_at(start);
        if (block == NULL || block->kind != CK_ON_DEVICE) {
            continue;
        }
        const ck_gpu_awareness awareness = ck_mpi_gpu_awareness();
        if (awareness != CK_GPU_AWARE) {
            const int site = ck_site_of(operation);
            ck_emit_fact((ck_fact){CK_DEVICE_ADDRESS, site, use->mode,
                                   .doubtful = awareness == CK_PERHAPS_GPU_AWARE, start});
            get_into_log(site);
        }
        return;
    }
}

// Of a strided piece, the first run is enough to show an upload that is missing.
static void tell_of_stores(const ck_use *use, int site) {
    for (int i = 0; use->is_on_host && use->mode == CK_WRITE && i < use->bytes.count; i++) {
        const ck_span *span = &use->bytes.items[i].span;
        if (!use->bytes.items[i].partial) {
            ck_host_surely_writes((ck_range){span->start, span->start + span->width}, site);
        }
    }
}

void ck_use_emit(const ck_use *use, ck_access access) {
    access.mode = use->mode;
    access.flags |= use->mode == CK_READ ? CK_DELIBERATE : 0;
    access.bytes = use->bytes;
    if (use->mode == CK_MAY_USE) {
        ck_emit_escape(use->bytes.items[0].span.start, false);
    } else if (use->is_on_host) {
        ck_host_access(&access);
    } else {
        ck_emit(&(ck_event){CK_ACCESS, .access = access});
    }
    if (access.actor == CK_BY_HOST) {
        tell_of_stores(use, access.site);
    }
}

void ck_uses_emit(const ck_uses *uses, ck_access access) {
    for (int i = 0; i < uses->count; i++) {
        ck_use_emit(&uses->items[i], access);
    }
}

void ck_uses_emit_change(const ck_uses *uses, ck_event_kind kind, int site) {
    for (int i = 0; i < uses->count; i++) {
        const ck_use *use = &uses->items[i];
        if (use->mode == CK_WRITE) {
            ck_emit(
                &(ck_event){kind, .access = {.site = site, .mode = CK_WRITE, .bytes = use->bytes}});
        }
        if (kind == CK_CHANGE) {
            tell_of_stores(use, site);
        }
    }
}

void ck_uses_emit_in_doubt(const ck_uses *uses, ck_access access) {
    access.flags |= CK_DOUBTFUL;
    for (int i = 0; i < uses->count; i++) {
        access.mode = uses->items[i].mode;
        access.bytes = uses->items[i].bytes;
        if (access.mode != CK_MAY_USE) {
            ck_emit(&(ck_event){CK_ACCESS, .access = access});
        }
    }
}
