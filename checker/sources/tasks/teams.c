// A team's barriers take turns with two marks, whose numbers differ in the lowest bit. No member
// can reach the next but one before all have left this one.
#include "checker/sources/tasks/teams.h"

#include "checker/process/lock.h"
#include "checker/process/queue.h"

static ck_timeline new_barriers(void) {
    return (ck_new_numbers(3) + 1) / 2 * 2;
}

static void end_barriers(ck_timeline barrier) {
    ck_emit_about(CK_END, barrier);
    ck_emit_about(CK_END, barrier ^ 1);
}

static void follow_barriers(ck_timeline barrier) {
    ck_emit_join(barrier, ck_task_now().timeline);
    ck_emit_join(barrier ^ 1, ck_task_now().timeline);
    end_barriers(barrier);
}

// A timeline that waits for the rest of its team keeps none of their accesses alive.
static void rest(void) {
    ck_emit_about(CK_REST, ck_task_now().timeline);
}

void ck_barrier_resume(void) {
    const ck_task task = ck_task_now();
    ck_emit(&(ck_event){CK_START, .start = {task.timeline, task.timeline}});
}

// The mark from which the members start keeps accesses alive for those that are late.
ck_team ck_team_begin(const void *code) {
    const ck_task task = ck_task_now();
    const ck_origin origin = {ck_new_numbers(1), ck_creator_of(code), .barrier = new_barriers()};
    ck_emit(&(ck_event){CK_START, .start = {origin.start, task.timeline}});
    ck_emit_join(task.timeline, origin.start);
    ck_company_begin();
    return (ck_team){origin, ck_job_now(), task.timeline};
}

void ck_team_end(const ck_team *team) {
    ck_barrier_resume();
    follow_barriers(team->origin.barrier);
    ck_emit_about(CK_END, team->origin.start);
    ck_company_end();
}

// A member ends in the barrier that it has got to.
static void end_member(ck_job *member) {
    member->origin.barrier = member->barrier;
    ck_job_end(member);
}

void ck_team_run(ck_team *team, void (*code)(void *), void *argument) {
    ck_lock();
    ck_origin origin = team->origin;
    const bool is_primary = team->creator != NULL && team->creator == ck_job_now();
    if (is_primary) {
        team->creator = NULL;
        origin.start = team->primary;
        origin.is_undeferred = true;
    }
    ck_job *member = ck_job_create(origin);
    ck_job_run(member, code, argument);
    end_member(member);
    if (is_primary) {
        rest();
    }
    ck_unlock();
}

void ck_team_enter_alone(void) {
    const ck_task task = ck_task_now();
    ck_job_enter(ck_job_create((ck_origin){task.timeline, task.creator, .barrier = new_barriers(),
                                           .is_undeferred = true}));
}

void ck_team_leave_alone(void) {
    ck_job *member = ck_job_now();
    follow_barriers(member->barrier);
    ck_job_leave();
    ck_job_discard(member);
}

void ck_team_found(ck_job *job) {
    job->barrier = new_barriers();
}

void ck_team_dissolve(const ck_job *job) {
    end_barriers(job->barrier);
}

void ck_barrier_arrive(void) {
    ck_emit_join(ck_task_now().timeline, ck_job_now()->barrier);
    rest();
}

void ck_barrier_depart(void) {
    ck_job *member = ck_job_now();
    ck_barrier_resume();
    ck_emit_join(member->barrier, member->task.timeline);
    member->barrier ^= 1;
    ck_job_follow_children();
}

void ck_barrier_pass(ck_call *call) {
    ck_barrier_arrive();
    ck_forward(call);
    ck_barrier_depart();
}

int64_t ck_team_key(void) {
    return (int64_t)(ck_job_now()->barrier | 1) * 4;
}
