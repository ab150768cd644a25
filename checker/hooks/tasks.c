// The creation of tasks, and OpenMP's waits for them.
#include "checker/core/deferred.h"
#include "checker/core/intercept.h"
#include "checker/core/sites.h"
#include "checker/hooks/hooks.h"
#include "checker/order/index.h"
#include "offload/shake.h"
#include "offload/timer.h"

enum {
    ENTRY_ARGUMENT = 5
};

typedef struct {
    uint64_t entry;
    ck_routine routine;
    void *stub;
} task_entry;

// The checker stays in the round that holds libraries, and draws this delay from it too.
static void hold_back(void) {
    const double delay = sd_shake_delay(SD_HOLD_LIBRARY);
    if (delay > 0) {
        ck_unlock();
        sd_sleep_until(sd_seconds() + delay);
        ck_lock();
    }
}

static void run_task(ck_call *call) {
    const int64_t outer = ck_task_enter(call->words[1]);
    if (ck_deferred_running() != 0) {
        hold_back();
    }
    ck_forward(call);
    ck_task_leave(outer);
}

static void divert_entry(ck_call *call) {
    static ck_index entries;
    task_entry *known = ck_index_get(&entries, call->words[ENTRY_ARGUMENT], sizeof *known);
    if (known->stub == NULL) {
        known->routine = (ck_routine){"a task", ck_pointer(call, ENTRY_ARGUMENT), run_task,
                                      .runs_program = true};
        known->stub = ck_intercept_stub(&known->routine);
    }
    call->words[ENTRY_ARGUMENT] = (int64_t)known->stub;
}

static void create_task(ck_call *call) {
    divert_entry(call);
    ck_forward(call);
}

static void create_deferred(ck_call *call) {
    create_task(call);
    ck_deferred_create(call->result, ck_site_of(call));
}

static void submit_with_dependences(ck_call *call) {
    ck_deferred_has_dependences(call->words[2]);
    ck_forward(call);
}

static void wait_for_tasks(ck_call *call) {
    ck_forward(call);
    ck_deferred_join();
}

const ck_hook ck_task_hooks[] = {
    {"__kmpc_omp_task_alloc", create_task},
    {"__kmpc_omp_target_task_alloc", create_deferred},
    {"__kmpc_omp_task_with_deps", submit_with_dependences},
    {"__kmpc_@(omp_taskwait*|omp_wait_deps|end_taskgroup|?(cancel_)barrier|end_reduce)",
     wait_for_tasks},
    {"__kmpc_@(fork_call|end_serialized_parallel)", wait_for_tasks},
    {"__tgt_interop_@(init|use|destroy)", wait_for_tasks},
    {0},
};
