#include "checker/sources/pages/extents.h"

#include "checker/engine/ranges.h"
#include "checker/interpose/modules.h"
#include "checker/sources/pages/pages.h"

typedef struct {
    ck_range pages;
    int64_t start;
} storage;

static ck_ranges extents;
static ck_ranges storages;
static ck_ranges bans;

void ck_extent_add(ck_extent extent) {
    *(ck_extent *)ck_ranges_add(&extents, extent.range, sizeof extent) = extent;
    if (extent.kind == CK_STORAGE && ck_range_size(extent.pages) > 0) {
        storage *added = ck_ranges_add(&storages, extent.pages, sizeof *added);
        added->start = extent.range.start;
    }
}

void ck_extent_remove(ck_extent *extent) {
    storage *own = extent->kind == CK_STORAGE ? ck_ranges_at(&storages, extent->pages.start) : NULL;
    if (own != NULL) {
        ck_ranges_remove(&storages, own);
    }
    ck_ranges_remove(&extents, extent);
}

ck_extent *ck_extent_at(int64_t address) {
    return ck_ranges_at(&extents, address);
}

ck_extent *ck_extent_first_in(ck_range range) {
    return ck_ranges_first_in(&extents, range);
}

ck_extent *ck_storage_around(int64_t address) {
    const storage *own = ck_ranges_at(&storages, address);
    return own != NULL ? ck_extent_at(own->start) : NULL;
}

void ck_extents_ban(ck_range range) {
    for (ck_range *old = NULL; (old = ck_ranges_first_in(&bans, range)) != NULL;) {
        range = (ck_range){ck_least(range.start, old->start), ck_greatest(range.end, old->end)};
        ck_ranges_remove(&bans, old);
    }
    ck_ranges_add(&bans, range, sizeof range);
}

bool ck_is_banned(ck_range range) {
    return ck_ranges_first_in(&bans, range) != NULL;
}

static int clip_to_writable_data(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    ck_range *pages = argument;
    ck_range found = {0};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        const int64_t start = (int64_t)(info->dlpi_addr + header->p_vaddr);
        const ck_range segment = {start, start + (int64_t)header->p_memsz};
        if (!ck_range_has(segment, pages->start)) {
            continue;
        }
        if (header->p_type == PT_GNU_RELRO) {
            return 0;
        }
        if (header->p_type == PT_LOAD && header->p_flags == (PF_R | PF_W)) {
            found = segment;
        }
    }
    *pages = found.end != 0 ? ck_pages_inside(ck_range_within(*pages, found)) : *pages;
    return found.end != 0;
}

static ck_range in_module_data(ck_range range) {
    ck_range pages = ck_pages_inside(range);
    const bool is_there =
        ck_range_size(pages) > 0 && dl_iterate_phdr(clip_to_writable_data, &pages);
    return is_there ? pages : (ck_range){0};
}

// A coroutine's stack may be an allocation, and a fault there could not be handled.
ck_range ck_watchable_around(ck_range range) {
    const ck_extent *extent = ck_extent_at(range.start);
    if (!ck_pages_are_watched() || ck_is_banned(ck_pages_around(range))) {
        return (ck_range){0};
    }
    if (extent == NULL) {
        return in_module_data(range);
    }
    const bool is_stack = ck_range_has(extent->range, (int64_t)__builtin_frame_address(0));
    const ck_range pages = ck_range_within(ck_pages_around(range), extent->pages);
    return is_stack || extent->kind == CK_STORAGE || pages.start >= pages.end ? (ck_range){0}
                                                                              : pages;
}

ck_range ck_watchable_alone(ck_range range) {
    const ck_extent *extent = ck_extent_at(range.start);
    const ck_range around = ck_watchable_around(range);
    if (extent != NULL && extent->kind == CK_HEAP) {
        range.start = range.start == extent->range.start ? around.start : range.start;
        range.end = range.end >= extent->range.end ? around.end : range.end;
    }
    const ck_range pages = ck_range_within(ck_pages_inside(range), around);
    return pages.start < pages.end ? pages : (ck_range){0};
}
