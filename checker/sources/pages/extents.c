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
static bool lacks_heap;
static atomic_bool wanted_sizes[CK_LARGE_ARRAY];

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

void ck_extents_end_bans(ck_range freed) {
    for (ck_range *ban = NULL; (ban = ck_ranges_first_in(&bans, freed)) != NULL;) {
        const int64_t end = ban->end;
        if (freed.start <= ban->start && end <= freed.end) {
            ck_ranges_remove(&bans, ban);
        }
        freed.start = end;
    }
}

void ck_extents_lack_heap(void) {
    lacks_heap = true;
}

bool ck_size_was_wanted(int64_t bytes) {
    return wanted_sizes[bytes];
}

bool ck_is_banned(ck_range range) {
    return ck_ranges_first_in(&bans, range) != NULL;
}

static ck_range in_module_data(ck_range range) {
    const ck_module *module = ck_module_at(ck_address(range.start));
    const int64_t frame = (int64_t)__builtin_frame_address(0);
    const bool is_on_stack = ck_range_has((ck_range){frame, frame + CK_LARGEST_FRAME}, range.start);
    if (module == NULL && lacks_heap && !is_on_stack && ck_range_size(range) >= CK_SMALLEST_APART) {
        ck_give_up(CK_ROW_ALLOCATOR);
    }
    ck_range pages = {0};
    for (int i = 0; module != NULL && i < module->header_count; i++) {
        const ElfW(Phdr) *header = &module->headers[i];
        const int64_t start = module->base + (int64_t)header->p_vaddr;
        const ck_range segment = {start, start + (int64_t)header->p_memsz};
        if (!ck_range_has(segment, range.start)) {
            continue;
        }
        if (header->p_type == PT_GNU_RELRO) {
            return (ck_range){0};
        }
        if (header->p_type == PT_LOAD && header->p_flags == (PF_R | PF_W)) {
            pages = ck_pages_inside(ck_range_within(range, segment));
        }
    }
    return pages.start < pages.end ? pages : (ck_range){0};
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
    if (ck_range_size(extent->range) < CK_LARGE_ARRAY) {
        wanted_sizes[ck_range_size(extent->range)] = true;
    }
    if (extent->is_crowded) {
        ck_give_up(CK_ROW_MOST_SMALL_APART);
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
