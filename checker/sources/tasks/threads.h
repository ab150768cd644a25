// The program's own threads, and what orders them.
#ifndef CK_SOURCES_TASKS_THREADS_H
#define CK_SOURCES_TASKS_THREADS_H

#include <stdbool.h>

// For the program's imports. The second gives NULL for one that is to be left alone.
bool ck_threads_may_want(const char *name);
void *ck_threads_replacement(const char *name, void *definition);

// In a process that has one thread: at its start, and after a fork.
void ck_threads_start_anew(bool is_checked);

#endif
