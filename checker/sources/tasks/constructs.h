// The life of a `nowait` construct. It runs when and where its runtime chooses.
#ifndef CK_SOURCES_TASKS_CONSTRUCTS_H
#define CK_SOURCES_TASKS_CONSTRUCTS_H

#include "checker/sources/tasks/jobs.h"

// A child of this thread's job. It takes over the list.
ck_job *ck_construct_create(int site, ck_dependences list);

// `words` is memory with the addresses of its items, among other things.
void ck_construct_guard(const ck_job *job, ck_range words);

// Runs its code, as ck_job_run does. Only shaking holds it back.
void ck_construct_run(ck_job *job, void (*code)(void *), void *argument);

// At the end of the process.
void ck_constructs_finish(void);

#endif
