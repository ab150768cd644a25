// The entry points of the OpenMP runtimes that make or order tasks. A handler runs only where its
// thread has a job.
#ifndef CK_SOURCES_TASKS_HOOKS_H
#define CK_SOURCES_TASKS_HOOKS_H

#include "checker/sources/call.h"

extern const ck_hook ck_llvm_task_hooks[];
extern const ck_hook ck_llvm_wait_hooks[];
extern const ck_hook ck_llvm_team_hooks[];
extern const ck_hook ck_gnu_task_hooks[];
extern const ck_hook ck_gnu_team_hooks[];

// These are as in sources.h.
bool ck_llvm_copies_claim(ck_routine *routine);
bool ck_gnu_targets_claim(ck_routine *routine);
bool ck_openmp_locks_claim(ck_routine *routine);

#endif
