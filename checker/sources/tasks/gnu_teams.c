// GCC's teams and barriers.
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/teams.h"

typedef struct {
    int64_t reductions; // the runtime looks for them at the start of the program's data
    ck_team team;
    void (*code)(void *);
    void *data;
} region;

static void run_member(void *argument) {
    region *shared = argument;
    ck_team_run(&shared->team, shared->code, shared->data);
}

static void fork_team(ck_call *call) {
    region shared = {
        .team = ck_team_begin(ck_pointer(call, 0)), ck_pointer(call, 0), ck_pointer(call, 1)};
    if (ck_is_named(call, "reductions")) {
        shared.reductions = *(const int64_t *)shared.data;
    }
    call->words[0] = (int64_t)run_member;
    call->words[1] = (int64_t)&shared;
    ck_forward(call);
    ck_team_end(&shared.team);
}

// The thread that gets NULL runs the block, and then comes to the barrier.
static void begin_single_with_copy(ck_call *call) {
    ck_barrier_arrive();
    ck_forward(call);
    if (call->result != 0) {
        ck_barrier_depart();
    } else {
        ck_barrier_resume();
    }
}

static void end_task_reductions(ck_call *call) {
    const bool is_cancelled = (uint8_t)call->words[0] != 0;
    if (is_cancelled) {
        ck_forward(call);
    } else {
        ck_barrier_pass(call);
    }
}

const ck_hook ck_gnu_team_hooks[] = {
    {"GOMP_@(parallel?(_reductions|_sections|_loop_!(*_start))|teams_reg)", fork_team},
    {"GOMP_@(@(barrier|loop_end|sections_end)?(_cancel)|single_copy_end)", ck_barrier_pass},
    {"GOMP_single_copy_start", begin_single_with_copy},
    {"GOMP_workshare_task_reduction_unregister", end_task_reductions},
    {0},
};
