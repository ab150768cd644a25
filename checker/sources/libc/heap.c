#include "checker/sources/libc/heap.h"

#include "checker/interpose/modules.h"
#include "checker/process/lock.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MALLOCS_ALIGNMENT = 16
};

static atomic_bool is_started;
static atomic_bool has_allocator;

// Those that are alive, with pages of their own. A small one wastes most of them.
static atomic_int small_apart;
static atomic_int small_apart_by_size[CK_LARGE_ARRAY];

static _Thread_local struct {
    const int64_t *sizes;
    int count;
} expected;

static bool is_array(size_t bytes) {
    return has_allocator && bytes >= CK_SMALLEST_APART && bytes <= PTRDIFF_MAX / 2 &&
           ck_may_lock() && !ck_is_ignoring() && ck_operation_now() == NULL &&
           ck_pages_are_watched();
}

static bool has_room(size_t bytes) {
    return bytes >= CK_LARGE_ARRAY || small_apart < CK_MOST_SMALL_APART ||
           small_apart_by_size[bytes] < CK_SMALL_APART_OF_A_SIZE ||
           ck_size_was_wanted((int64_t)bytes);
}

static void count(const ck_extent *extent, int change) {
    const int64_t bytes = ck_range_size(extent->range);
    if (bytes < CK_LARGE_ARRAY && !extent->is_crowded) {
        small_apart += change;
        small_apart_by_size[bytes] += change;
    }
}

static ck_range range_of(const void *memory, size_t bytes) {
    return (ck_range){(int64_t)memory, (int64_t)memory + (int64_t)bytes};
}

static size_t in_pages(size_t bytes) {
    return (bytes + CK_PAGE - 1) / CK_PAGE * CK_PAGE;
}

static void *allocate_with_room(size_t bytes, size_t room, size_t alignment) {
    void *memory = NULL;
    if (posix_memalign(&memory, ck_greatest((int64_t)alignment, CK_PAGE), in_pages(room)) != 0) {
        return NULL;
    }
    const ck_extent extent = {range_of(memory, bytes), CK_HEAP, range_of(memory, in_pages(room))};
    ck_lock();
    count(&extent, 1);
    ck_extent_add(extent);
    ck_unlock();
    return memory;
}

void *ck_heap_allocate_apart(size_t bytes, size_t alignment) {
    const bool is_valid = alignment >= sizeof(void *) && (alignment & (alignment - 1)) == 0;
    return is_valid && is_array(bytes) && has_room(bytes)
               ? allocate_with_room(bytes, bytes, alignment)
               : NULL;
}

// It is known all the same, so that the report can say if it should have been watched.
void *ck_heap_see_plain(void *memory, size_t bytes) {
    if (memory != NULL && bytes < CK_LARGE_ARRAY && is_array(bytes)) {
        ck_lock();
        ck_pages_note(range_of(memory, 1));
        ck_extent_add((ck_extent){range_of(memory, bytes), CK_HEAP, .is_crowded = true});
        ck_unlock();
    }
    return memory;
}

static bool is_apart(const ck_extent *extent, const void *memory) {
    return extent != NULL && extent->kind == CK_HEAP && extent->pages.start == (int64_t)memory;
}

// A copy of its extent, or {0}.
static ck_extent extent_apart(void *memory) {
    if (memory == NULL || (int64_t)memory % CK_PAGE != 0 || !is_started || ck_lock_is_mine()) {
        return (ck_extent){0};
    }
    ck_lock();
    const ck_extent *extent = ck_extent_at((int64_t)memory);
    const ck_extent copy = is_apart(extent, memory) ? *extent : (ck_extent){0};
    ck_unlock();
    return copy;
}

size_t ck_heap_size_apart(void *memory) {
    return ck_range_size(extent_apart(memory).range);
}

// An array that grows gets room to spare, so that it isn't moved at each step.
void *ck_heap_resize_apart(void *memory, size_t bytes) {
    if (!is_array(bytes) || !has_room(bytes)) {
        return NULL;
    }
    ck_extent extent = extent_apart(memory);
    const size_t room = ck_range_size(extent.pages);
    if (bytes <= room && 2 * in_pages(bytes) >= room) {
        ck_heap_leave(memory);
        extent.range = range_of(memory, bytes);
        ck_lock();
        count(&extent, 1);
        ck_extent_add(extent);
        ck_unlock();
        return memory;
    }
    const size_t before = memory != NULL ? malloc_usable_size(memory) : 0;
    const size_t wanted =
        bytes > before && bytes < before + before / 2 ? before + before / 2 : bytes;
    void *moved = allocate_with_room(bytes, wanted, CK_PAGE);
    if (moved != NULL && memory != NULL) {
        ck_heap_leave(memory);
        memcpy(moved, memory, before < bytes ? before : bytes);
        free(memory);
    }
    return moved;
}

// The runtime adds a few bytes to align a structure's members.
static bool is_storage(size_t bytes) {
    bool found = false;
    for (int i = 0; i < expected.count; i++) {
        const int64_t extra = (int64_t)bytes - expected.sizes[i];
        found |= expected.sizes[i] > 0 && extra >= 0 && extra < MALLOCS_ALIGNMENT;
    }
    return found && !ck_lock_is_mine() && ck_pages_are_watched();
}

// It ends where a page does, so that an overrun is stopped at once. Unlike the heap's blocks,
// closed mappings lie side by side, and so count as one piece of the address space.
void *ck_heap_allocate_storage(size_t bytes) {
    if (!is_storage(bytes)) {
        return NULL;
    }
    const size_t margin = in_pages(ck_least((int64_t)bytes, CK_LARGEST_STORAGE_MARGIN));
    const size_t total = CK_PAGE + in_pages(bytes) + margin;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *memory = mmap(NULL, total, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    const ck_range pages = range_of(memory, total);
    const int64_t start = (pages.end - (int64_t)(margin + bytes)) & -MALLOCS_ALIGNMENT;
    ck_lock();
    ck_pages_note((ck_range){start, start + 1});
    ck_storage_add((ck_range){start, start + (int64_t)bytes}, pages);
    ck_unlock();
    return ck_address(start);
}

static ck_range block_at(void *memory) {
    return range_of(memory, has_allocator ? malloc_usable_size(memory) : 0);
}

// Whether the analyses or a watcher may know of it.
static bool may_be_in_use(ck_range block) {
    return ck_range_size(block) >= CK_LARGE_ARRAY || ck_pages_matter(block);
}

// Storage is not the allocator's, which must not be asked about it.
static bool may_be_known(void *memory) {
    return memory != NULL && is_started && !ck_lock_is_mine() &&
           ((int64_t)memory % CK_PAGE == 0 || ck_pages_matter(range_of(memory, 1)) ||
            may_be_in_use(block_at(memory)));
}

static ck_left leave(void *memory) {
    ck_extent *extent = ck_extent_at((int64_t)memory);
    if (extent != NULL && extent->kind == CK_STORAGE) {
        const ck_range pages = extent->pages;
        ck_storage_remove(extent);
        munmap(ck_address(pages.start), ck_range_size(pages));
        return CK_WAS_STORAGE;
    }
    const ck_left left = is_apart(extent, memory) ? CK_WAS_APART : CK_WAS_PLAIN;
    if (extent != NULL && extent->kind == CK_HEAP) {
        count(extent, -1);
        ck_extent_remove(extent);
    }
    const ck_range block = block_at(memory);
    if (may_be_in_use(block)) {
        ck_host_free(block);
    }
    return left;
}

ck_left ck_heap_leave(void *memory) {
    if (!may_be_known(memory)) {
        return CK_WAS_PLAIN;
    }
    const int error = errno;
    ck_lock();
    const ck_left left = leave(memory);
    ck_unlock();
    errno = error;
    return left;
}

// A program that has its own allocator frees memory unseen. Its operator new may call malloc, or
// not.
void ck_heap_start(void) {
    const ck_module *allocator = ck_module_at(ck_find_function("free"));
    has_allocator = allocator != NULL && allocator->path[0] != '\0' &&
                    ck_module_function(allocator, "posix_memalign") != NULL &&
                    ck_module_function(allocator, "malloc_usable_size") != NULL;
    const bool has_own_new = ck_module_function(ck_modules_now().items, "_Znwm") != NULL;
    if (!has_allocator || has_own_new) {
        ck_extents_lack_heap();
    }
    is_started = true;
}

void ck_heap_expect_storage(const int64_t *sizes, int count) {
    expected.sizes = sizes;
    expected.count = is_started ? count : 0;
}
