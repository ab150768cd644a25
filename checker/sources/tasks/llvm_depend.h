// LLVM's lists of dependences.
#ifndef CK_SOURCES_TASKS_LLVM_DEPEND_H
#define CK_SOURCES_TASKS_LLVM_DEPEND_H

#include "checker/sources/tasks/dependences.h"

// Its kmp_depend_info. A depend object points at one.
typedef struct {
    int64_t address;
    size_t bytes;
    uint8_t flags;
} ck_llvm_dependence;

// The runtime merges the items in place, so this must come before it has seen them.
void ck_llvm_read_dependences(ck_dependences *list, const ck_llvm_dependence *items, int count);

#endif
