#include "checker/sources/libc/heap.h"

#include "checker/process/lock.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SMALLEST_ARRAY = 256,
    LARGE = 4 * CK_PAGE,
    // A small allocation wastes most of its pages, and may be made in a hot loop.
    MOST_SMALL_AT_ONCE = 4096,
    MOST_SMALL_IN_ALL = 50000,
    MALLOCS_ALIGNMENT = 16,
    LARGEST_MARGIN = 1 << 20,
};

static atomic_bool is_started;
static atomic_int small_at_once;
static atomic_int small_in_all;

static _Thread_local struct {
    const int64_t *sizes;
    int count;
} expected;

static bool is_wanted(size_t bytes) {
    if (!is_started || bytes < SMALLEST_ARRAY || bytes > PTRDIFF_MAX / 2 || ck_lock_is_mine()) {
        return false;
    }
    const bool has_room = small_at_once < MOST_SMALL_AT_ONCE && small_in_all < MOST_SMALL_IN_ALL;
    return (bytes >= LARGE || has_room) && !ck_is_ignoring() && ck_operation_now() == NULL;
}

static void enter(void *memory, size_t bytes, ck_range (*pages_of)(ck_range)) {
    const ck_range range = {(int64_t)memory, (int64_t)memory + (int64_t)bytes};
    small_at_once += bytes < LARGE;
    small_in_all += bytes < LARGE;
    ck_lock();
    ck_extent_add((ck_extent){range, CK_HEAP, pages_of(range)});
    ck_unlock();
}

static size_t in_pages(size_t bytes) {
    return (bytes + CK_PAGE - 1) / CK_PAGE * CK_PAGE;
}

// NULL leaves the request to the plain routine.
static void *allocate_apart(size_t bytes, size_t alignment) {
    const bool is_valid = alignment >= sizeof(void *) && (alignment & (alignment - 1)) == 0;
    void *memory = NULL;
    if (is_valid && is_wanted(bytes) &&
        posix_memalign(&memory, alignment > CK_PAGE ? alignment : CK_PAGE, in_pages(bytes)) == 0) {
        enter(memory, bytes, ck_pages_around);
    }
    return memory;
}

static void *own_malloc(size_t bytes) {
    return allocate_apart(bytes, CK_PAGE) ?: malloc(bytes);
}

// Pages that are handed back read as zeros, and stay untouched as calloc's would.
static void *own_calloc(size_t count, size_t size) {
    size_t bytes = 0;
    void *memory =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : allocate_apart(bytes, CK_PAGE);
    if (memory == NULL) {
        return calloc(count, size);
    }
    if (bytes < LARGEST_MARGIN || madvise(memory, in_pages(bytes), MADV_DONTNEED) != 0) {
        memset(memory, 0, bytes);
    }
    return memory;
}

static void *own_aligned_alloc(size_t alignment, size_t bytes) {
    return allocate_apart(bytes, alignment) ?: aligned_alloc(alignment, bytes);
}

static void *own_memalign(size_t alignment, size_t bytes) {
    return allocate_apart(bytes, alignment) ?: memalign(alignment, bytes);
}

static int own_posix_memalign(void **memory, size_t alignment, size_t bytes) {
    void *apart = allocate_apart(bytes, alignment);
    if (apart == NULL) {
        return posix_memalign(memory, alignment, bytes);
    }
    *memory = apart;
    return 0;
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

// It ends where a page does, so that an overrun is stopped at once.
static void *runtimes_malloc(size_t bytes) {
    const size_t margin = in_pages(bytes < LARGEST_MARGIN ? bytes : LARGEST_MARGIN);
    const size_t total = CK_PAGE + in_pages(bytes) + margin;
    void *memory = NULL;
    if (!is_storage(bytes) || posix_memalign(&memory, CK_PAGE, total) != 0) {
        return malloc(bytes);
    }
    const ck_range pages = {(int64_t)memory, (int64_t)memory + (int64_t)total};
    const int64_t start = (pages.end - (int64_t)(margin + bytes)) & -MALLOCS_ALIGNMENT;
    ck_lock();
    ck_pages_note((ck_range){start, start + 1});
    ck_storage_add((ck_range){start, start + (int64_t)bytes}, pages);
    ck_unlock();
    return ck_address(start);
}

static bool may_be_known(void *memory) {
    const int64_t start = (int64_t)memory;
    if (memory == NULL || !is_started || ck_lock_is_mine()) {
        return false;
    }
    if (start % CK_PAGE == 0 || ck_pages_matter((ck_range){start, start + 1})) {
        return true;
    }
    const int64_t bytes = (int64_t)malloc_usable_size(memory);
    return bytes >= LARGE || ck_pages_matter((ck_range){start, start + bytes});
}

// Returns what the allocator gave out.
static void *leave(void *memory) {
    if (!may_be_known(memory)) {
        return memory;
    }
    const int error = errno;
    ck_lock();
    ck_extent *extent = ck_extent_at((int64_t)memory);
    if (extent != NULL && extent->kind == CK_STORAGE) {
        memory = ck_address(extent->pages.start);
        ck_storage_remove(extent);
    } else {
        const int64_t start = (int64_t)memory;
        if (extent != NULL) {
            small_at_once -= ck_range_size(extent->range) < LARGE;
            ck_extent_remove(extent);
        }
        ck_host_free((ck_range){start, start + (int64_t)malloc_usable_size(memory)});
    }
    ck_unlock();
    errno = error;
    return memory;
}

static void own_free(void *memory) {
    free(leave(memory));
}

// It is left where the allocator puts it, as moving it at each step of its growth would be slow.
static void *own_realloc(void *memory, size_t bytes) {
    void *whole = leave(memory);
    if (whole != memory) {
        memmove(whole, memory, malloc_usable_size(whole) - ((char *)memory - (char *)whole));
    }
    void *moved = realloc(whole, bytes);
    if (moved != NULL && bytes >= LARGE && is_wanted(bytes)) {
        enter(moved, bytes, ck_pages_inside);
    }
    return moved;
}

static void *own_reallocarray(void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? reallocarray(memory, count, size)
                                                       : own_realloc(memory, bytes);
}

static ssize_t own_getdelim(char **line, size_t *room, int end, FILE *file) {
    leave(line != NULL ? *line : NULL); // the C library may move it
    // NOLINTNEXTLINE(clang-analyzer-unix.API): the program's NULL gets the library's own error
    return getdelim(line, room, end, file);
}

static ssize_t own_getline(char **line, size_t *room, FILE *file) {
    return own_getdelim(line, room, '\n', file);
}

void *ck_heap_replacement(const ck_module *importer, const char *name, void *real) {
    static const struct {
        const char *name;
        void *own;
        bool frees;
    } routines[] = {
        {"malloc", own_malloc},
        {"calloc", own_calloc},
        {"aligned_alloc", own_aligned_alloc},
        {"memalign", own_memalign},
        {"posix_memalign", own_posix_memalign},
        {"free", own_free, true},
        {"realloc", own_realloc, true},
        {"reallocarray", own_reallocarray, true},
        {"getline", own_getline},
        {"getdelim", own_getdelim},
        {"__getdelim", own_getdelim},
    };
    void *own = NULL;
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++) {
        if (name[0] == routines[i].name[0] && strcmp(name, routines[i].name) == 0 &&
            (importer->owner == CK_OF_PROGRAM ||
             (importer->owner == CK_OF_OFFLOAD && routines[i].frees))) {
            own = routines[i].own;
        }
    }
    if (strcmp(name, "malloc") == 0 && strncmp(importer->name, "libomptarget", 12) == 0) {
        own = runtimes_malloc;
    }
    // A module may be bound to another allocator than the process's.
    return own != NULL && (real == NULL || real == ck_find_function(name)) ? own : NULL;
}

// A program that has its own allocator frees memory unseen.
void ck_heap_start(void) {
    const ck_module *allocator = ck_module_at(ck_find_function("free"));
    is_started = allocator != NULL && allocator->path[0] != '\0';
}

void ck_heap_expect_storage(const int64_t *sizes, int count) {
    expected.sizes = sizes;
    expected.count = is_started ? count : 0;
}
