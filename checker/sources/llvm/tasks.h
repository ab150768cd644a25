// OpenMP's tasks. Each `nowait` construct is a timeline, which its dependences and the program's
// waits order. Other tasks run on the host's timeline, and pass their dependences on through it.
#ifndef CK_SOURCES_LLVM_TASKS_H
#define CK_SOURCES_LLVM_TASKS_H

#include "checker/sources/call.h"

extern const ck_hook ck_task_hooks[];

#endif
