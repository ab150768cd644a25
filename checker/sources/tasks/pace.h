// When a `nowait` construct runs. The host's own accesses can be held against it only once it has
// run, and handing it to another thread costs more than a small one takes.
#ifndef CK_SOURCES_TASKS_PACE_H
#define CK_SOURCES_TASKS_PACE_H

#include "checker/sources/tasks/jobs.h"

typedef enum {
    CK_LEFT_ALONE,
    CK_HELD_BACK, // when shaking
    CK_AWAITED,   // its creator waits for it, for a bounded time
    CK_INLINE,    // its creator runs it, as those from its site have ended unaided
} ck_pace;

typedef struct {
    ck_pace pace;
    int site;
    double delay;
    uint64_t ticket; // of an awaited one
} ck_plan;

// For the next construct of this thread's job. It may let go of the lock.
ck_plan ck_pace_plan(int site);

// These bracket the handing over to the runtime. The second may let go of the lock.
void ck_pace_submit(ck_plan *plan, const ck_dependences *list);
void ck_pace_await(ck_plan plan);

// Runs the construct's code, as ck_job_run does.
void ck_pace_run(ck_plan plan, ck_job *job, void (*code)(void *), void *argument);

// This thread calls a routine for teams or tasks, as a region on the host device may. It needs no
// lock.
void ck_pace_see_runtime_call(void);

#endif
