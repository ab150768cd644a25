// Allocation that stops the process if it fails.
#ifndef CK_ENGINE_MEMORY_H
#define CK_ENGINE_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

static inline void *ck_allocated(void *memory) {
    if (memory == NULL) {
        perror("shakedown check");
        abort();
    }
    return memory;
}

#define CK_NEW(type) ((type *)ck_allocated(calloc(1, sizeof(type))))

// For a struct with `items`, `count` and `capacity`, which starts as {0}.
#define CK_APPEND(list, item)                                                                      \
    do {                                                                                           \
        if ((list).count == (list).capacity) {                                                     \
            (list).capacity = 2 * (list).capacity + 8;                                             \
            (list).items =                                                                         \
                ck_allocated(reallocarray((list).items, (list).capacity, sizeof *(list).items));   \
        }                                                                                          \
        (list).items[(list).count++] = (item);                                                     \
    } while (0)

#define CK_LIST(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        int count;                                                                                 \
        int capacity;                                                                              \
    }

#endif
