// A job is a thread, an implicit or explicit task, or a `nowait` construct, of any runtime.
#ifndef CK_SOURCES_TASKS_JOBS_H
#define CK_SOURCES_TASKS_JOBS_H

#include "checker/sources/tasks/dependences.h"

// What a new job takes from its creator. Each mark may be 0.
typedef struct {
    ck_timeline start;    // the creator's timeline, or a mark of it
    int creator;          // as in ck_task
    ck_timeline siblings; // the marks that its end goes to
    ck_timeline group;
    ck_timeline barrier;
    bool is_final;
    bool is_undeferred; // it goes on the creator's timeline
} ck_origin;

typedef struct ck_job {
    ck_task task;
    ck_origin origin;
    ck_dependences dependences;
    ck_siblings *siblings; // if it has any of those
    int holds;             // its parts that are yet to end, and its event
    bool has_started;

    // For its children.
    ck_timeline children;
    ck_siblings *dependent_children;
    CK_LIST(ck_timeline) groups;
    ck_timeline barrier;

    struct ck_job *outer; // what its thread ran before, between ck_job_enter and ck_job_leave
} ck_job;

// NULL on a thread whose start was not seen, or that works for a target region. It needs no lock.
ck_job *ck_job_now(void);

// The site of the call that this thread is in, which starts a thread, a team or a task. Unwinding
// is slow, so the first call that starts some `code` stands for all. That may be NULL.
int ck_creator_of(const void *code);

// That of the next child of this thread's job, whose code was started by `creator`.
ck_origin ck_origin_now(int creator, bool is_final, bool is_undeferred);

// The same for the tasks of a taskloop, which may be made after their creator has gone on.
ck_origin ck_origin_of_loop(int creator, bool is_final, bool is_undeferred);

ck_job *ck_job_create(ck_origin origin);

// The same for a `nowait` construct.
ck_job *ck_job_create_construct(int site);
int ck_unfinished_constructs(void);

// Takes over the list, for a new child of this thread's job.
void ck_job_depend(ck_job *job, ck_dependences list);

// Bracket a part of the job's code on this thread. The caller's callees must be done with the
// stack.
void ck_job_enter(ck_job *job);
void ck_job_leave(void);

// Runs the program's code as a part of the job, without the lock.
void ck_job_run(ck_job *job, void (*code)(void *), void *argument);

typedef struct {
    const void *entry;
    ck_range variables;
} ck_task_body;

// The same for an explicit task. What a deferred one touches is followed.
void ck_job_run_task(ck_job *job, void (*code)(void *), void *argument, ck_task_body body);

// Bracket the life of a team or of a thread.
void ck_company_begin(void);
void ck_company_end(void);

// Ends a part. The last one completes and frees the job.
void ck_job_end(ck_job *job);

// Frees a job that the runtime has discarded.
void ck_job_discard(ck_job *job);

// The job is not complete until its event is fulfilled, by this thread's task.
void ck_job_detach(ck_job *job, int64_t event);
void ck_job_fulfil(int64_t event);

// This thread's job has waited for its children, or those that the list depends on. That is freed.
void ck_job_follow_children(void);
void ck_job_follow(ck_dependences list);

void ck_job_begin_group(void);
void ck_job_end_group(void);

#endif
