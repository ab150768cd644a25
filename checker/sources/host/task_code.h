// What a deferred task's own code reads and writes. It is often over long before the construct or
// the call that it races with, so its arrays are closed while it runs, and its touches are emitted.
//
// A page tells only of its first read and its first write.
#ifndef CK_SOURCES_HOST_TASK_CODE_H
#define CK_SOURCES_HOST_TASK_CODE_H

#include "checker/sources/pages/touch.h"

// These bracket a run of the task whose entry is `code`. The first returns whether this run is
// followed, and only then is the second due. Besides the arrays that have been mapped, it follows
// the allocations that the words in `captured` point to.
bool ck_task_code_begin(const void *code, ck_range captured);
void ck_task_code_end(void);

// Before the guards hear of the touch.
void ck_task_code_see_touch(const ck_touch *touch);

void ck_task_code_forget(ck_range range);

#endif
