#include "checker/sources/libc/allocators.h"

#include "checker/ledger/ledger.h"
#include "checker/sources/call.h"
#include "checker/sources/libc/heap.h"
#include "checker/sources/pages/page_table.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *own_malloc(size_t bytes) {
    return ck_heap_allocate_apart(bytes, CK_PAGE) ?: ck_heap_see_plain(malloc(bytes), bytes);
}

static void *runtimes_malloc(size_t bytes) {
    return ck_heap_allocate_storage(bytes) ?: malloc(bytes);
}

// Pages that are handed back read as zeros, and stay untouched as calloc's would.
static void *own_calloc(size_t count, size_t size) {
    size_t bytes = 0;
    const bool overflows = __builtin_mul_overflow(count, size, &bytes);
    void *memory = overflows ? NULL : ck_heap_allocate_apart(bytes, CK_PAGE);
    if (memory == NULL) {
        return ck_heap_see_plain(calloc(count, size), bytes);
    }
    if (bytes < CK_FRESH_ZEROS || madvise(memory, bytes, MADV_DONTNEED) != 0) {
        memset(memory, 0, bytes);
    }
    return memory;
}

static void *own_aligned_alloc(size_t alignment, size_t bytes) {
    return ck_heap_allocate_apart(bytes, alignment)
               ?: ck_heap_see_plain(aligned_alloc(alignment, bytes), bytes);
}

static void *own_memalign(size_t alignment, size_t bytes) {
    return ck_heap_allocate_apart(bytes, alignment)
               ?: ck_heap_see_plain(memalign(alignment, bytes), bytes);
}

static void *own_valloc(size_t bytes) {
    return own_memalign(CK_PAGE, bytes);
}

static int own_posix_memalign(void **memory, size_t alignment, size_t bytes) {
    void *apart = ck_heap_allocate_apart(bytes, alignment);
    const int status = apart != NULL ? 0 : posix_memalign(memory, alignment, bytes);
    if (status == 0) {
        *memory = apart ?: ck_heap_see_plain(*memory, bytes);
    }
    return status;
}

static void own_free(void *memory) {
    if (ck_heap_leave(memory) != CK_WAS_STORAGE) {
        free(memory);
    }
}

static void *own_realloc(void *memory, size_t bytes) {
    void *apart = ck_heap_resize_apart(memory, bytes);
    if (apart != NULL) {
        return apart;
    }
    ck_heap_leave(memory);
    return ck_heap_see_plain(realloc(memory, bytes), bytes);
}

static void *own_reallocarray(void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? reallocarray(memory, count, size)
                                                       : own_realloc(memory, bytes);
}

// A program that used the rest of the last page would seem to overrun its array.
static size_t own_malloc_usable_size(void *memory) {
    return ck_heap_size_apart(memory) ?: malloc_usable_size(memory);
}

static ssize_t own_getdelim(char **line, size_t *room, int end, FILE *file) {
    ck_heap_leave(line != NULL ? *line : NULL); // the C library may move it
    // NOLINTNEXTLINE(clang-analyzer-unix.API): the program's NULL gets the library's own error
    return getdelim(line, room, end, file);
}

static ssize_t own_getline(char **line, size_t *room, FILE *file) {
    return own_getdelim(line, room, '\n', file);
}

static bool run_new(const ck_routine *routine, ck_registers *registers) {
    const size_t bytes = registers->words[0];
    const bool is_aligned = strstr(routine->activity.name, "align_val_t") != NULL;
    const int64_t alignment = is_aligned ? ck_greatest(registers->words[1], CK_PAGE) : CK_PAGE;
    registers->result_words[0] = (int64_t)ck_heap_allocate_apart(bytes, alignment);
    if (registers->result_words[0] == 0) {
        ck_routine_invoke(routine, registers);
        ck_heap_see_plain(ck_address(registers->result_words[0]), bytes);
    }
    return true;
}

// The allocator would take a size that is given for the block's own.
static bool run_delete(const ck_routine *routine, ck_registers *registers) {
    void *memory = ck_address(registers->words[0]);
    const ck_left left = ck_heap_leave(memory);
    if (left == CK_WAS_APART) {
        free(memory);
    } else if (left == CK_WAS_PLAIN) {
        ck_routine_invoke(routine, registers);
    }
    return true;
}

bool ck_is_allocating_operator(const char *name) {
    return strncmp(name, "_Z", 2) == 0 && (name[2] == 'n' || name[2] == 'd') &&
           ck_name_matches("_Z@(n[wa]m|d[la]Pv?(m))?(St11align_val_t)?(RKSt9nothrow_t)", name);
}

// The C++ library's own operators call malloc and free, and need nothing more.
static void *replace_operator(const ck_module *importer, const char *name, void *real) {
    const bool is_new = strncmp(name, "_Zn", 3) == 0;
    if (is_new && importer->owner != CK_OF_PROGRAM) {
        return NULL;
    }
    if (real == NULL) {
        return (void *)run_delete;
    }
    const ck_routine routine = {
        {name}, real, .is_libcs = true, .shortcut = is_new ? run_new : run_delete};
    return real == ck_find_function_beside(ck_find_function("free"), name) ? ck_stub_for(&routine)
                                                                           : NULL;
}

static bool frees_by_size(const char *name) {
    return strcmp(name, "free_sized") == 0 || strcmp(name, "free_aligned_sized") == 0 ||
           strcmp(name, "sdallocx") == 0 || strcmp(name, "dallocx") == 0;
}

void *ck_allocator_replacement(const ck_module *importer, const char *name, void *real) {
    static const struct {
        const char *name;
        void *own;
        bool frees;
    } routines[] = {
        {"malloc", own_malloc},
        {"calloc", own_calloc},
        {"aligned_alloc", own_aligned_alloc},
        {"memalign", own_memalign},
        {"valloc", own_valloc},
        {"posix_memalign", own_posix_memalign},
        {"free", own_free, true},
        {"realloc", own_realloc, true},
        {"reallocarray", own_reallocarray, true},
        {"malloc_usable_size", own_malloc_usable_size},
        {"getline", own_getline},
        {"getdelim", own_getdelim},
        {"__getdelim", own_getdelim},
    };
    if (ck_is_allocating_operator(name) || frees_by_size(name)) {
        return replace_operator(importer, name, real);
    }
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
