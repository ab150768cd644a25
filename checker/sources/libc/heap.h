// The program's allocations. An array gets pages of its own, so that all of it can be watched.
#ifndef CK_SOURCES_LIBC_HEAP_H
#define CK_SOURCES_LIBC_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Until this is called, allocations are left as they are.
void ck_heap_start(void);

// Memory for free(), or NULL if the request is left to the plain routine. Its result is then shown
// to the second, which returns it.
void *ck_heap_allocate_apart(size_t bytes, size_t alignment);
void *ck_heap_see_plain(void *memory, size_t bytes);

// The size that was asked for, or 0 if the memory doesn't have pages of its own.
size_t ck_heap_size_apart(void *memory);

// As realloc. NULL leaves the request to that, and the memory as it was.
void *ck_heap_resize_apart(void *memory, size_t bytes);

typedef enum {
    CK_WAS_PLAIN,
    CK_WAS_APART,
    CK_WAS_STORAGE, // which is gone now
} ck_left;

// Before memory is freed.
ck_left ck_heap_leave(void *memory);

// While a thread expects storage, LLVM's runtime gets it with margins, for these sizes.
void ck_heap_expect_storage(const int64_t *sizes, int count);

// NULL if it is not storage.
void *ck_heap_allocate_storage(size_t bytes);

#endif
