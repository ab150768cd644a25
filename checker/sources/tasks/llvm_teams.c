// LLVM's teams, barriers and reductions.
#include "checker/process/lock.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/locks.h"
#include "checker/sources/tasks/teams.h"

enum {
    THREAD_ARGUMENTS = 2, // which the runtime puts ahead of the program's
    COMBINES = 1,         // what a reduction gives the thread that is to finish it
};

typedef struct {
    ck_team team;
    void *code;
    int count;
    int64_t *words; // for a call of the code, with room to spare
} region;

typedef struct {
    const region *shared;
    int *global_number;
    int *local_number;
} member;

static int stack_words_for(int count) {
    const int words = (THREAD_ARGUMENTS + count - CK_REGISTER_WORDS + 1) / 2 * 2;
    return words > 2 ? words : 2;
}

static void call_code(void *argument) {
    const member *own = argument;
    const region *shared = own->shared;
    ck_registers registers = {.stack = shared->words + CK_REGISTER_WORDS};
    memcpy(registers.words, shared->words, CK_REGISTER_WORDS * sizeof(int64_t));
    registers.words[0] = (int64_t)own->global_number;
    registers.words[1] = (int64_t)own->local_number;
    ck_invoke(shared->code, &registers, stack_words_for(shared->count));
}

static void run_member(int *global_number, int *local_number, region *shared) {
    ck_team_run(&shared->team, call_code, &(member){shared, global_number, local_number});
}

static int64_t word_of(const ck_call *call, int index) {
    return index < CK_WORDS ? call->words[index]
                            : call->registers->stack[index - CK_REGISTER_WORDS];
}

// The program's code and its arguments are replaced by run_member and one argument.
static void fork_with(ck_call *call, int first, int count) {
    region shared = {ck_team_begin(ck_pointer(call, 2)), ck_pointer(call, 2), count};
    shared.words =
        ck_allocated(calloc(CK_REGISTER_WORDS + stack_words_for(count), sizeof(int64_t)));
    for (int i = 0; i < count; i++) {
        shared.words[THREAD_ARGUMENTS + i] = word_of(call, first + i);
    }
    call->words[1] = 1;
    call->words[2] = (int64_t)run_member;
    call->words[first] = (int64_t)&shared;
    const ck_operands of_region = ck_inspect_team_begin();
    ck_forward(call);
    ck_team_end(&shared.team);
    ck_inspect_team_end(of_region);
    free(shared.words);
}

static void fork_team(ck_call *call) {
    fork_with(call, 3, ck_int(call, 1));
}

static void fork_team_if(ck_call *call) {
    fork_with(call, 4, 1);
}

static void begin_serial_team(ck_call *call) {
    ck_forward(call);
    ck_team_enter_alone();
}

static void end_serial_team(ck_call *call) {
    ck_forward(call);
    ck_team_leave_alone();
}

// A thread that gets 0 has passed the barrier. The others pass it at the reduction's end.
static void reduce(ck_call *call) {
    ck_barrier_arrive();
    if (ck_forward(call)) {
        ck_barrier_depart();
    } else {
        ck_barrier_resume();
        ck_emit_join(ck_job_now()->barrier, ck_task_now().timeline);
    }
}

static void pass_lock(void (*step)(int64_t)) {
    ck_unlock();
    step(ck_team_key());
    ck_lock();
}

// Only the thread that combines the others' values follows them.
static void reduce_without_barrier(ck_call *call) {
    pass_lock(ck_release_at);
    ck_forward(call);
    if ((int)call->result == COMBINES) {
        pass_lock(ck_acquire_at);
    }
}

static void end_reduction_without_barrier(ck_call *call) {
    pass_lock(ck_release_at);
    ck_forward(call);
}

const ck_hook ck_llvm_team_hooks[] = {
    {"__kmpc_fork_@(call|teams)", fork_team},
    {"__kmpc_fork_call_if", fork_team_if},
    {"__kmpc_serialized_parallel", begin_serial_team},
    {"__kmpc_end_serialized_parallel", end_serial_team},
    {"__kmpc_@(?(cancel_)barrier|end_reduce|copyprivate?(_light))", ck_barrier_pass},
    {"__kmpc_reduce", reduce},
    {"__kmpc_reduce_nowait", reduce_without_barrier},
    {"__kmpc_end_reduce_nowait", end_reduction_without_barrier},
    {0},
};
