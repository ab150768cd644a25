// `nowait` constructs, from their creation until the program has waited for them.
//
// The runtime tells what one touches only when it runs, which may be before or after a library call
// that conflicts with it. So both sides are collected, and compared as they become known.
#ifndef CK_CORE_DEFERRED_H
#define CK_CORE_DEFERRED_H

#include "checker/order/order.h"

typedef enum {
    CK_READS,
    CK_WRITES,
    CK_READS_SOME,  // of a buffer that it was handed, and left as it was
    CK_WRITES_SOME, // likewise, and changed
    CK_USES_SOME,   // likewise, and which is not known
} ck_use;

// `task` is the runtime's record of it.
void ck_deferred_create(int64_t task, int site);
void ck_deferred_has_dependences(int64_t task);

// Bracket each run of a task on this thread, deferred or not. The first returns what the second
// needs.
int64_t ck_task_enter(int64_t task);
void ck_task_leave(int64_t outer);

// The site of the construct that this thread is running, or 0 if that is not deferred.
int ck_deferred_running(void);

// What that construct does.
void ck_deferred_touch(ck_span span, ck_use use);

// Library work that this thread has queued.
void ck_deferred_see(const ck_access *access);

// Whether any construct is still to be waited for.
bool ck_deferred_outstanding(void);

// After a wait for tasks. Those that have run count as waited for, since the others can't have
// been.
void ck_deferred_join(void);

// A stream has called the program back, which may have released a dependence.
void ck_deferred_see_callback(void);

#endif
