#include "checker/sources/tasks/jobs.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "checker/process/queue.h"
#include "checker/process/sites.h"
#include "checker/sources/host/task_code.h"
#include "checker/sources/tasks/locks.h"
#include "checker/sources/tasks/stacks.h"

#include <errno.h>
#include <execinfo.h>

typedef struct {
    uint64_t event;
    ck_job *job;
} detached;

typedef struct {
    uint64_t code;
    int site;
} creation;

static _Thread_local ck_job *current;
static ck_index events;
static int unfinished_constructs;
static int company; // teams and threads, besides the main thread

ck_job *ck_job_now(void) {
    return current;
}

int ck_creator_of(const void *code) {
    static ck_index creations;
    creation *known = ck_index_get(&creations, (uintptr_t)code, sizeof *known);
    if (known->site == 0 || code == NULL) {
        ck_stack stack = {0};
        stack.count = backtrace(stack.frames, CK_MOST_FRAMES);
        ck_stack_sift(&stack);
        known->site = ck_site_from("the start of a task", NULL, &stack);
    }
    return known->site;
}

ck_origin ck_origin_now(int creator, bool is_final, bool is_undeferred) {
    const int depth = current->groups.count;
    current->children = current->children != 0 ? current->children : ck_new_numbers(1);
    return (ck_origin){
        .start = current->task.timeline,
        .creator = creator,
        .siblings = current->children,
        .group = depth > 0 ? current->groups.items[depth - 1] : current->origin.group,
        .barrier = current->barrier,
        .is_final = is_final || current->origin.is_final,
        .is_undeferred = is_undeferred || current->origin.is_final,
    };
}

// Nothing tells when the last of the tasks has started, so the mark is one that need not be ended.
ck_origin ck_origin_of_loop(int creator, bool is_final, bool is_undeferred) {
    ck_origin origin = ck_origin_now(creator, is_final, is_undeferred);
    if (!origin.is_undeferred) {
        const ck_timeline mark = ck_lasting_mark(origin.start);
        ck_emit_join(origin.start, mark);
        origin.start = mark;
    }
    return origin;
}

static ck_job *allocate(ck_origin origin) {
    ck_job *job = CK_NEW(ck_job);
    const ck_timeline timeline = origin.is_undeferred ? origin.start : ck_new_numbers(1);
    job->task = (ck_task){timeline, origin.creator};
    job->origin = origin;
    job->barrier = origin.barrier;
    job->holds = 1;
    return job;
}

ck_job *ck_job_create(ck_origin origin) {
    ck_job *job = allocate(origin);
    if (!origin.is_undeferred) {
        ck_emit(&(ck_event){CK_START, .start = {job->task.timeline, job->task.timeline}});
        ck_emit_join(origin.start, job->task.timeline);
    }
    return job;
}

// Within a final task, even such a construct is over before its creator goes on.
ck_job *ck_job_create_construct(int site) {
    const ck_origin origin = ck_origin_now(current->task.creator, false, false);
    if (origin.is_undeferred) {
        return ck_job_create(origin);
    }
    ck_job *job = allocate(origin);
    job->task.site = site;
    job->task.number = job->task.timeline;
    job->task.worker = ck_task_peek().worker;
    unfinished_constructs++;
    ck_emit_about(CK_BEGIN, job->task.timeline);
    ck_emit_join(origin.start, job->task.timeline);
    return job;
}

int ck_unfinished_constructs(void) {
    return unfinished_constructs;
}

void ck_job_depend(ck_job *job, ck_dependences list) {
    job->dependences = list;
    if (list.count > 0) {
        current->dependent_children = current->dependent_children ?: ck_siblings_create();
        job->siblings = current->dependent_children;
        ck_siblings_add(job->siblings, &list);
    }
}

// What the tasks that it depends on have queued comes before a construct, though it is older.
static void start(ck_job *job) {
    job->has_started = true;
    if (job->siblings != NULL) {
        ck_siblings_acquire(job->siblings, &job->dependences, job->task.timeline);
        if (job->task.site != 0 && job->task.number < ck_siblings_last_end(job->siblings)) {
            job->task.number = ck_siblings_last_end(job->siblings);
        }
    }
}

// Unordered jobs take turns with the stack below `frame`.
static ck_job *switch_to(ck_job *next, const void *frame) {
    if (next != NULL && !next->has_started) {
        start(next);
    }
    ck_job *before = current;
    const ck_task task = next != NULL ? next->task : CK_UNKNOWN_TASK;
    current = next;
    if (ck_task_switch(task).timeline != task.timeline) {
        ck_stack_forget_below(frame);
    }
    return before;
}

void ck_job_enter(ck_job *job) {
    job->outer = switch_to(job, __builtin_frame_address(0));
}

void ck_job_leave(void) {
    switch_to(current->outer, __builtin_frame_address(0));
}

// Two parts of an untied task may be here at once, so the outer job is kept in the frame.
void ck_job_run(ck_job *job, void (*code)(void *), void *argument) {
    const int error = errno;
    ck_operation running = {.activity = {"a task", .runs_program = true, .is_incidental = true}};
    const bool is_in_call = ck_operation_now() != NULL;
    if (is_in_call) {
        ck_operation_enter(&running);
    }
    ck_job *outer = switch_to(job, __builtin_frame_address(0));
    ck_unlock();
    errno = error;
    code(argument);
    ck_lock();
    switch_to(outer, __builtin_frame_address(0));
    if (is_in_call) {
        ck_operation_leave(&running);
    }
}

// An allocation that was never mapped may hold a lock or a system call's buffer, so it can be
// closed only while no other thread runs.
void ck_job_run_task(ck_job *job, void (*code)(void *), void *argument, ck_task_body body) {
    const ck_range captured = company == 0 ? body.variables : (ck_range){0};
    const bool is_followed = !job->origin.is_undeferred && ck_task_code_begin(body.entry, captured);
    ck_job_run(job, code, argument);
    if (is_followed) {
        ck_task_code_end();
    }
}

void ck_company_begin(void) {
    ck_operations_time();
    company++;
}

void ck_company_end(void) {
    CK_ASSERT(company > 0);
    company--;
}

// Whoever waits for the job will follow `timeline`.
static void release(const ck_job *job, ck_timeline timeline) {
    const ck_timeline marks[] = {job->origin.siblings, job->origin.group, job->origin.barrier};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (marks[i] != 0) {
            ck_emit_join(timeline, marks[i]);
        }
    }
    if (job->siblings != NULL) {
        ck_siblings_release(job->siblings, &job->dependences, timeline);
    }
}

static void forget_dependent_children(ck_job *job) {
    if (job->dependent_children != NULL) {
        ck_siblings_drop(job->dependent_children);
        job->dependent_children = NULL;
    }
}

void ck_job_discard(ck_job *job) {
    CK_ASSERT(job->holds > 0);
    if (--job->holds > 0) {
        return;
    }
    if (job->siblings != NULL) {
        ck_siblings_remove(job->siblings, &job->dependences, job->task.site != 0);
    }
    unfinished_constructs -= job->task.site != 0;
    forget_dependent_children(job);
    if (job->children != 0) {
        ck_emit_about(CK_END, job->children);
    }
    if (!job->origin.is_undeferred) {
        ck_emit_about(CK_END, job->task.timeline);
    }
    free(job->dependences.items);
    free(job->groups.items);
    free(job);
}

void ck_job_end(ck_job *job) {
    release(job, job->task.timeline);
    ck_job_discard(job);
}

// The runtime gives an event out again only when it has discarded the task.
void ck_job_detach(ck_job *job, int64_t event) {
    detached *entry = ck_index_get(&events, event, sizeof *entry);
    if (entry->job != NULL) {
        ck_job_discard(entry->job);
    }
    entry->job = job;
    job->holds++;
}

void ck_job_fulfil(int64_t event) {
    const detached *entry = ck_index_find(&events, event);
    if (entry != NULL) {
        release(entry->job, ck_task_now().timeline);
        ck_job_discard(entry->job);
        ck_index_remove(&events, event);
    }
}

void ck_job_follow_children(void) {
    if (current->children != 0) {
        ck_emit_join(current->children, ck_task_now().timeline);
    }
    if (ck_siblings_are_finished(current->dependent_children)) {
        forget_dependent_children(current);
    }
}

void ck_job_follow(ck_dependences list) {
    if (current->dependent_children != NULL) {
        ck_siblings_acquire(current->dependent_children, &list, ck_task_now().timeline);
    }
    free(list.items);
}

void ck_job_begin_group(void) {
    CK_APPEND(current->groups, ck_new_numbers(1));
}

void ck_job_end_group(void) {
    if (current->groups.count > 0) {
        const ck_timeline mark = current->groups.items[--current->groups.count];
        ck_emit_join(mark, ck_task_now().timeline);
        ck_emit_about(CK_END, mark);
    }
}
