// What orders threads of POSIX and C11 while they run: mutexes, conditions, barriers and the like.
#ifndef CK_SOURCES_TASKS_THREAD_LOCKS_H
#define CK_SOURCES_TASKS_THREAD_LOCKS_H

#include <stdbool.h>

// A table of these ends with {0}.
typedef struct {
    const char *name;
    void *wrapper;
    void *real; // where the wrapper looks for the real routine
} ck_wrapper;

extern const ck_wrapper ck_thread_lock_wrappers[];

void ck_thread_locks_start(void);

// Whether `code` is in a module that replaces malloc. The checker allocates under its own lock, so
// it must not wait for that lock while the allocator holds one.
bool ck_is_allocators(const void *code);

#endif
