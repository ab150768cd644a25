#include "checker/sources/openmp/transfers.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/process/queue.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/host/traffic.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pointers.h"
#include "checker/sources/statuses.h"
#include "offload/random.h"

static ck_mapping *mapping_of(ck_item item) {
    return ck_mapping_at(item.device, item.host.start);
}

static ck_timeline creation_of(const ck_mapping *mapping) {
    return ck_mark_at(CK_MAPPING_MARKS, mapping->device_start);
}

static ck_timeline allocation_of(const ck_mapping *mapping) {
    return ck_mark_at(CK_STORAGE_MARKS, mapping->device_start);
}

static ck_access access_by(ck_operation *operation, ck_mode mode, int flags) {
    return ck_access_by(operation, ck_task_now().timeline, mode, flags);
}

void ck_item_check(ck_item item) {
    const ck_extent *extent = ck_extent_at(item.host.start);
    if (extent != NULL && extent->kind != CK_STORAGE && item.host.end > extent->range.end) {
        ck_emit_fact((ck_fact){CK_MAP_TOO_LONG, ck_site_of(item.operation),
                               .number = item.host.end - extent->range.end});
    }
}

typedef struct {
    uint64_t key;
    uint64_t operation;
} first_upload;

// Going back to the host's values is how a program starts a computation afresh. A construct that
// has uploaded the item before, from whichever caller, is taken to do that.
static bool starts_afresh(ck_item item) {
    static ck_index uploads;
    static int count;
    const char *construct = item.operation->construct;
    const uint64_t line =
        construct != NULL ? (uintptr_t)construct : ck_site_line(ck_site_of(item.operation));
    const uint64_t key = sd_random_bits(line, item.host.start);
    const uint64_t operation = access_by(item.operation, CK_READ, 0).operation;
    first_upload *first = ck_index_find(&uploads, key);
    if (first == NULL && count < CK_MOST_UPLOADS_KEPT) {
        count++;
        first = ck_index_get(&uploads, key, sizeof *first);
        first->operation = operation;
    }
    return first == NULL || first->operation != operation;
}

void ck_item_replace(ck_item item) {
    ck_copies_replace(item.host, starts_afresh(item));
}

int64_t ck_margin_after(ck_range block) {
    const ck_block *of_cuda = ck_cuda_block_at(block.start);
    const ck_extent *storage = ck_extent_at(block.start);
    if (of_cuda != NULL && of_cuda->margin > 0 &&
        ck_range_size(of_cuda->range) - ck_range_size(block) < CK_MOST_ALIGNING_BYTES) {
        return of_cuda->range.end + of_cuda->margin - block.end;
    }
    return storage != NULL && storage->kind == CK_STORAGE
               ? ck_greatest(storage->pages.end - block.end, 0)
               : 0;
}

// An array that is on two devices at once is followed on the later one.
static void pair_up(ck_mapping *mapping) {
    for (int device = 0; device < CK_MOST_DEVICES; device++) {
        ck_mapping *other =
            ck_mapping_within(device, mapping->host.start, ck_range_size(mapping->host));
        if (other != NULL) {
            other->is_paired = other == mapping;
        }
    }
    ck_copies_map(mapping->host, mapping->device_start);
}

static ck_range storage_of(const ck_mapping *mapping) {
    return ck_range_shifted(mapping->host, mapping->device_start - mapping->host.start);
}

void ck_item_create(ck_item item, int64_t device_start, int flags, const char *name,
                    bool is_paired) {
    const int site = ck_site_of(item.operation);
    if (flags & CK_UNSET) {
        ck_storage_close();
    }
    ck_count(CK_MAPS);
    ck_transfers_see_map(site, item.host, name);
    ck_status_see_construct();
    ck_mapping *mapping = ck_mapping_add(item.device, item.host, device_start);
    mapping->owns_block = true;
    mapping->creator = ck_task_now().timeline;
    mapping->is_shared = flags & CK_TRANSIENT;
    const ck_range storage = storage_of(mapping);
    ck_block_add((ck_block){storage, CK_OF_OPENMP, .device = item.device, .host = item.host.start,
                            .is_paired = is_paired,
                            .margin = item.has_no_margin ? 0 : ck_margin_after(storage)},
                 site, flags | CK_WHOLE | CK_OPENMPS, name);
    mapping->is_deferred =
        !item.is_of_region && ck_task_now().site != 0 && !item.operation->is_openacc;
    if (mapping->is_deferred) {
        ck_emit_access(access_by(item.operation, CK_WRITE, CK_ALLOCATES),
                       ck_span_of_range(storage));
        ck_emit_join(mapping->creator, allocation_of(mapping));
    }
    if (item.is_of_region) {
        ck_presence_mark_ends(item);
    }
    if (is_paired) {
        pair_up(mapping);
    } else {
        ck_host_forget(item.host);
    }
    if (flags & CK_UNSET) {
        ck_storage_mark_unset(device_start);
        ck_contents_prepare(device_start);
    }
}

ck_mapping *ck_item_associate(ck_item item, int64_t device_start, const char *name) {
    ck_mapping *mapping = ck_mapping_add(item.device, item.host, device_start);
    ck_event event = {CK_ALLOCATE, .allocation = {storage_of(mapping), ck_site_of(item.operation),
                                                  .host = item.host.start}};
    snprintf(event.allocation.name, sizeof event.allocation.name, "%s", name);
    ck_emit(&event);
    pair_up(mapping);
    return mapping;
}

// A construct may name several parts of one mapping, and has one reference.
static bool is_first_mention(ck_item item, ck_mapping *mapping, bool enters) {
    const uint64_t mention = 2 * access_by(item.operation, CK_READ, 0).operation + enters;
    const bool is_first = mapping->counted_by != mention;
    mapping->counted_by = mention;
    return is_first;
}

void ck_item_refer(ck_item item) {
    ck_mapping *mapping = mapping_of(item);
    if (mapping != NULL && mapping->owns_block && is_first_mention(item, mapping, true)) {
        mapping->references++;
        mapping->regions += item.is_of_region;
    }
}

// Had a part been mapped first, the whole could not have been.
static void follow_creator(ck_item item, const ck_mapping *mapping, ck_if_absent if_absent) {
    const bool is_part = ck_range_size(item.host) < ck_range_size(mapping->host);
    if (if_absent == CK_WOULD_FAIL || (is_part && !mapping->is_shared)) {
        return;
    }
    if (mapping->is_deferred) {
        ck_emit_join(allocation_of(mapping), ck_task_now().timeline);
    }
    if (if_absent == CK_WOULD_UPLOAD) {
        ck_emit_join(creation_of(mapping), ck_task_now().timeline);
    }
}

void ck_item_enter(ck_item item, ck_if_absent if_absent) {
    ck_mapping *mapping = mapping_of(item);
    if (mapping == NULL || !mapping->owns_block) {
        return;
    }
    ck_item_refer(item);
    if (mapping->creator != ck_task_now().timeline && !item.operation->is_openacc) {
        mapping->is_shared |= !item.is_of_region;
        mapping->is_replaceable |= item.is_of_region && if_absent == CK_WOULD_UPLOAD;
        follow_creator(item, mapping, if_absent);
    }
}

static int flags_for_count(const ck_mapping *mapping, ck_item item) {
    if (item.operation->is_openacc) {
        return 0;
    }
    return CK_COUNTED | (mapping->is_shared || item.is_of_region ? CK_SERIALISED : 0);
}

static int flags_for_end(const ck_mapping *mapping, ck_item item) {
    return flags_for_count(mapping, item) | (mapping->is_replaceable ? CK_REPLACEABLE : 0);
}

// A running region keeps the mapping alive past the reference that was meant to end it. The two
// meet as they would have, had the region been over.
static void emit_intended_end(ck_item item, const ck_mapping *mapping, bool copies_back) {
    if (copies_back) {
        ck_emit_access(
            access_by(item.operation, CK_READ, CK_TRANSFER | flags_for_count(mapping, item)),
            ck_mapped_span(mapping, item.host.start, ck_range_size(item.host)));
    }
    ck_emit_access(access_by(item.operation, CK_WRITE, CK_FREES | flags_for_end(mapping, item)),
                   ck_span_of_range(storage_of(mapping)));
}

// A `nowait` construct's copy may find its memory freed, and crash the program before it can be
// judged. Other constructs are left to meet the copy itself.
void ck_item_foretell_copy(ck_item item, bool to_device) {
    if (ck_task_now().site != 0) {
        const ck_mode mode = to_device ? CK_READ : CK_WRITE;
        ck_emit_access(access_by(item.operation, mode, CK_TRANSFER | CK_SERIALISED),
                       ck_span_of_range(item.host));
    }
}

void ck_item_leave(ck_item item, bool deletes, bool copies_back) {
    ck_mapping *mapping = mapping_of(item);
    if (mapping == NULL || !mapping->owns_block) {
        return;
    }
    if (is_first_mention(item, mapping, false)) {
        mapping->references--;
        mapping->regions -= item.is_of_region && mapping->regions > 0;
    }
    if (deletes) {
        mapping->references = 0;
        ck_presence_end_in_mirror(item, mapping, CK_COUNTED);
    } else if (mapping->references <= 0 && !item.is_of_region && ck_may_meet_construct(item.host)) {
        ck_presence_end_in_mirror(item, mapping, flags_for_count(mapping, item) | CK_REPLACEABLE);
    }
    if (mapping->references <= 0) {
        ck_presence_change(item, mapping->host,
                           CK_FREES | (deletes ? CK_DESTROYS : flags_for_count(mapping, item)));
    } else if (!item.is_of_region && mapping->references <= mapping->regions) {
        emit_intended_end(item, mapping, copies_back && ck_range_size(item.host) > 0);
    }
    const bool is_whole = copies_back && ck_range_size(item.host) >= ck_range_size(mapping->host);
    if (mapping->references <= 0 && !is_whole && mapping->is_paired) {
        ck_copies_keep_remains(item.host.start);
    }
}

// The runtime hands freed memory out again at once, and another thread may have it already.
static ck_block *storage_at(int64_t start, int64_t host) {
    ck_block *block = ck_block_at(start);
    return block != NULL && block->kind == CK_OF_OPENMP && block->host == host ? block : NULL;
}

void ck_storage_free(ck_operation *operation, int64_t start, int64_t host, int flags) {
    ck_block *block = storage_at(start, host);
    if (block != NULL) {
        ck_emit_access(access_by(operation, CK_WRITE, CK_FREES | flags),
                       ck_span_of_range(block->range));
        block->freed_by = ck_site_of(operation);
        ck_block_remove(block, 0);
    }
}

void ck_item_end(ck_item item) {
    ck_mapping *mapping = mapping_of(item);
    if (mapping == NULL) {
        return;
    }
    if (mapping->is_paired) {
        ck_copies_unmap(mapping->host.start);
    }
    if (mapping->is_deferred) {
        ck_emit_about(CK_END, allocation_of(mapping));
    }
    if (mapping->owns_block) {
        ck_emit_about(CK_END, creation_of(mapping));
        ck_storage_free(item.operation, mapping->device_start, mapping->host.start,
                        flags_for_end(mapping, item));
    } else {
        ck_emit(
            &(ck_event){CK_FREE, .allocation = {storage_of(mapping), .host = mapping->host.start}});
    }
    ck_mapping_remove(item.device, mapping);
}

static void emit_copy(ck_event_kind kind, ck_span device, int flags) {
    const ck_piece piece = {device};
    ck_emit(&(ck_event){kind, .access = {.flags = flags, .bytes = {&piece, 1}}});
}

static int flags_of_upload(ck_item item) {
    return (starts_afresh(item) ? CK_AFRESH : 0) |
           (item.operation->is_deliberate ? CK_DELIBERATE : 0);
}

static bool has_lost_its_storage(const ck_mapping *mapping) {
    return mapping->owns_block && storage_at(mapping->device_start, mapping->host.start) == NULL;
}

void ck_item_copy(ck_item item, bool to_device, ck_copy_reason reason) {
    const ck_mapping *found = mapping_of(item);
    if (found == NULL || ck_range_size(item.host) == 0) {
        return;
    }
    const ck_mapping mapping = *found;
    const ck_range host = ck_range_within(item.host, mapping.host);
    const ck_span device = ck_mapped_span(&mapping, host.start, ck_range_size(host));
    const ck_event_kind kind = to_device ? CK_UPLOAD : CK_DOWNLOAD;
    if (reason == CK_NOT_MADE) {
        emit_copy(kind, device, CK_SKIPPED);
        return;
    }
    if (!item.operation->queued_work) {
        ck_count(CK_COPIES); // or else the driver has
    }
    const int flags = CK_TRANSFER | (reason == CK_BY_COUNT ? flags_for_count(&mapping, item) : 0);
    const int deliberate = item.operation->is_deliberate && !to_device ? CK_DELIBERATE : 0;
    const bool is_lost = !to_device && has_lost_its_storage(&mapping);
    ck_transfer_begin((ck_transfer){ck_site_of(item.operation), host, device.start, to_device});
    if (!is_lost) {
        ck_emit_access(
            access_by(item.operation, to_device ? CK_WRITE : CK_READ, flags | deliberate), device);
    }
    if (mapping.is_paired && !is_lost) {
        emit_copy(kind, device, to_device ? flags_of_upload(item) : 0);
        ck_copies_are_alike(host);
    } else if (to_device) {
        emit_copy(CK_CHANGE, device, 0);
    } else {
        ck_copies_may_change(host);
    }
    const ck_piece piece = {ck_span_of_range(host)};
    ck_access on_host = access_by(item.operation, to_device ? CK_READ : CK_WRITE, flags);
    on_host.bytes = (ck_bytes){&piece, 1};
    ck_host_access(&on_host);
    ck_transfer_end();
    if (to_device && reason == CK_BY_COUNT) {
        ck_emit_join(ck_task_now().timeline, creation_of(&mapping));
    }
}

// A region that is handed a structure can reach what its pointers are attached to. Any region can
// reach the target of a global pointer.
void ck_item_attach(ck_item item, int64_t pointer) {
    const ck_mapping *pointee = mapping_of(item);
    ck_mapping *owner = ck_mapping_at(item.device, pointer);
    if (owner == NULL) {
        return;
    }
    const ck_span on_device = ck_mapped_span(owner, pointer, sizeof(void *));
    ck_emit_access(access_by(item.operation, CK_WRITE, CK_TRANSFER | CK_SERIALISED), on_device);
    emit_copy(CK_UPLOAD, on_device, CK_AFRESH);
    ck_copies_attach(pointer);
    ck_pointers_add(on_device.start, pointee != NULL ? pointee->device_start : 0);
    bool is_known = pointee == NULL;
    for (int k = 0; k < owner->attached.count && !is_known; k++) {
        is_known = owner->attached.items[k] == pointee->device_start;
    }
    if (!is_known) {
        CK_APPEND(owner->attached, pointee->device_start);
    }
}
