// An allocator that is linked into the program. It never uses memory twice.
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *memalign(size_t alignment, size_t bytes) {
    static char *arena;
    static atomic_size_t used;
    if (arena == NULL) {
        arena = mmap(NULL, 1L << 30, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    char *start = arena + atomic_fetch_add(&used, bytes + alignment + sizeof bytes) + sizeof bytes;
    start += -(uintptr_t)start & (alignment - 1);
    memcpy(start - sizeof bytes, &bytes, sizeof bytes);
    return start;
}

void *aligned_alloc(size_t alignment, size_t bytes) {
    return memalign(alignment, bytes);
}

int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    *memory = memalign(alignment, bytes);
    return 0;
}

void *malloc(size_t bytes) {
    return memalign(16, bytes);
}

void *calloc(size_t count, size_t size) {
    return memalign(16, count * size);
}

size_t malloc_usable_size(void *memory) {
    return memory != NULL ? ((size_t *)memory)[-1] : 0;
}

void *realloc(void *memory, size_t bytes) {
    const size_t before = malloc_usable_size(memory);
    void *moved = malloc(bytes);
    return before > 0 ? memcpy(moved, memory, before < bytes ? before : bytes) : moved;
}

void free(void *memory) {
    (void)memory;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
