#include "checker/sources/host/storage.h"

#include "checker/engine/index.h"
#include "checker/interpose/modules.h"
#include "checker/sources/host/array.h"

typedef struct {
    uint64_t start;
    bool is_writable; // all of it, with no stop
} open_buffer;

static bool is_in_use;
static ck_index opened;

void ck_storage_emit_may_change(int site, const ck_extent *extent, ck_range range) {
    ck_emit_for_range(CK_MAY_CHANGE, ck_range_within(range, extent->range), site);
}

static open_buffer *record_of(const ck_extent *extent) {
    return ck_index_get(&opened, extent->range.start, sizeof(open_buffer));
}

static void close_buffer(void *record, void *unused) {
    (void)unused;
    const open_buffer *own = record;
    const ck_extent *extent = ck_extent_at((int64_t)own->start);
    ck_pages_protect(extent->pages, CK_FOR_REGIONS, CK_CLOSED);
    if (own->is_writable) {
        ck_storage_emit_may_change(0, extent, extent->range);
    }
}

void ck_storage_close(void) {
    ck_index_each(&opened, close_buffer, NULL);
    ck_index_clear(&opened);
}

void ck_storage_add(ck_range range, ck_range pages) {
    const ck_extent extent = {range, CK_STORAGE, pages};
    is_in_use = true;
    ck_extent_add(extent);
    ck_pages_protect(pages, CK_FOR_REGIONS, CK_CLOSED);
}

bool ck_storage_is_in_use(void) {
    return is_in_use && ck_pages_are_watched();
}

void ck_storage_remove(ck_extent *extent) {
    ck_pages_protect(extent->pages, CK_FOR_REGIONS, CK_OPEN);
    ck_index_remove(&opened, extent->range.start);
    ck_extent_remove(extent);
}

void ck_storage_may_change(ck_range range) {
    const ck_extent *extent = ck_storage_around(range.start);
    if (extent != NULL) {
        ck_storage_emit_may_change(0, extent, ck_pages_around(range));
    }
}

void ck_storage_note_opened(const ck_extent *extent) {
    record_of(extent);
}

void ck_storage_open(const ck_extent *extent, bool writes, int site) {
    record_of(extent)->is_writable |= writes;
    ck_pages_lower(extent->pages, CK_FOR_REGIONS, writes ? CK_OPEN : CK_READ_ONLY);
    if (writes) {
        ck_storage_emit_may_change(site, extent, extent->range);
    }
}

bool ck_storage_is_writable(const ck_extent *extent) {
    const open_buffer *own = ck_index_find(&opened, extent->range.start);
    return own != NULL && own->is_writable;
}

static void fill(ck_range range) {
    ck_pages_exempt(range, true);
    for (int64_t at = range.start; at + (int)sizeof(uint32_t) <= range.end;
         at += sizeof(uint32_t)) {
        *(uint32_t *)ck_address(at) = CK_UNSET_WORD;
    }
    ck_pages_end_exemption(range, true);
}

void ck_storage_mark_unset(int64_t start) {
    const ck_extent *extent = ck_extent_at(start);
    if (extent != NULL && extent->kind == CK_STORAGE) {
        const ck_range range = extent->range;
        fill(ck_range_within(ck_pages_from(range.start, CK_SINGLE_PAGES), range));
        fill(ck_range_within(ck_pages_from(range.end - 1, 1), range));
    }
}
