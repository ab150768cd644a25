// The claim to the routines that make or order tasks, in LLVM's runtime and in GCC's.
#include "checker/sources/sources.h"
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/jobs.h"

// The teams and tasks within a region that runs on the host are the region's own business. Its
// first thread is in the construct's call, and the others have no job.
static bool pass_on_without_job(const ck_routine *routine, ck_registers *registers) {
    const bool passes = ck_job_now() == NULL || ck_operation_now() != NULL;
    if (passes) {
        ck_routine_invoke(routine, registers);
    }
    return passes;
}

static void fulfil(ck_call *call) {
    ck_job_fulfil(call->words[0]);
    ck_forward(call);
}

static void wait_for_children(ck_call *call) {
    ck_forward(call);
    ck_job_follow_children();
}

static void begin_group(ck_call *call) {
    ck_job_begin_group();
    ck_forward(call);
}

static void end_group(ck_call *call) {
    ck_forward(call);
    ck_job_end_group();
}

static const ck_hook wait_hooks[] = {
    {"@(__kmpc_omp|GOMP)_taskwait", wait_for_children},
    {"@(__kmpc_taskgroup|GOMP_taskgroup_start|__kmpc_task@(red|_reduction)_modifier_init)",
     begin_group},
    {"@(__kmpc_end_taskgroup|GOMP_taskgroup_end|__kmpc_task_reduction_modifier_fini)", end_group},
    {0},
};

static bool claim_with_job(ck_routine *routine) {
    const ck_hook *const tables[] = {wait_hooks,         ck_llvm_task_hooks, ck_llvm_wait_hooks,
                                     ck_llvm_team_hooks, ck_gnu_task_hooks,  ck_gnu_team_hooks};
    const char *name = routine->activity.name;
    routine->is_construct = strncmp(name, "__", 2) == 0;
    routine->author = strncmp(name, "__tgt_", 6) == 0 ? CK_FROM_RUNTIME : CK_FROM_PROGRAM;
    routine->activity.runs_program =
        ck_name_matches("@(__kmpc_fork_*|GOMP_parallel*|GOMP_teams_reg)", name);
    routine->activity.is_incidental = strncmp(name, "GOMP_", 5) == 0;
    routine->shortcut = pass_on_without_job;
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (ck_hook_up(routine, tables[i])) {
            return true;
        }
    }
    return ck_llvm_copies_claim(routine) || ck_gnu_targets_claim(routine);
}

bool ck_tasks_claim(ck_routine *routine) {
    if (ck_name_matches("omp_fulfill_event?(_)", routine->activity.name)) {
        routine->author = CK_FROM_PROGRAM;
        routine->handler = fulfil;
        return true;
    }
    return ck_openmp_locks_claim(routine) || claim_with_job(routine);
}
