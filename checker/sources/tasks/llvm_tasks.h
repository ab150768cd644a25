// LLVM's explicit tasks and `nowait` constructs.
#ifndef CK_SOURCES_TASKS_LLVM_TASKS_H
#define CK_SOURCES_TASKS_LLVM_TASKS_H

#include "checker/sources/call.h"

// The start of its kmp_task_t.
typedef struct ck_llvm_task ck_llvm_task;
typedef int ck_llvm_entry(int thread, ck_llvm_task *task);

struct ck_llvm_task {
    void *shared;
    ck_llvm_entry *entry;
    int part;
    ck_llvm_entry *destructors;
};

// The next construct that this thread makes is put down to `site`.
void ck_llvm_set_next_site(int site);

#endif
