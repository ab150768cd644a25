// LLVM's waits for dependences.
#include "checker/sources/tasks/hooks.h"
#include "checker/sources/tasks/jobs.h"
#include "checker/sources/tasks/llvm_depend.h"

// LLVM's dep_pack_t.
typedef struct {
    int count;
    int unaliased_count;
    const ck_llvm_dependence *items;
    const ck_llvm_dependence *unaliased_items;
} dependence_pack;

static ck_dependences read_pack(dependence_pack pack) {
    ck_dependences list = {0};
    ck_llvm_read_dependences(&list, pack.items, pack.count);
    ck_llvm_read_dependences(&list, pack.unaliased_items, pack.unaliased_count);
    return list;
}

static void wait_for(ck_call *call, dependence_pack pack) {
    const ck_dependences list = read_pack(pack);
    ck_forward(call);
    ck_job_follow(list);
}

static dependence_pack pack_of_taskwait(const ck_call *call) {
    return (dependence_pack){ck_int(call, 2), ck_int(call, 4), ck_pointer(call, 3),
                             ck_pointer(call, 5)};
}

static void wait_for_dependences(ck_call *call) {
    wait_for(call, pack_of_taskwait(call));
}

// With `nowait` it is an empty task, which its creator doesn't follow, though the runtime waits.
static void wait_unless_deferred(ck_call *call) {
    if (ck_int(call, 6) == 0) {
        wait_for_dependences(call);
        return;
    }
    ck_job *empty = ck_job_create(ck_origin_now(0, false, false));
    ck_job_depend(empty, read_pack(pack_of_taskwait(call)));
    ck_forward(call);
    ck_job_enter(empty);
    ck_job_leave();
    ck_job_end(empty);
}

// The runtime waits for an interop construct's dependences, and with `nowait` too. That is what
// puts the work that the program then queues on the stream behind them.
static void use_interop(ck_call *call) {
    const int at = ck_is_named(call, "init") ? 5 : 4;
    wait_for(call, (dependence_pack){ck_int(call, at), .items = ck_pointer(call, at + 1)});
}

static void use_interop_with_pack(ck_call *call) {
    const dependence_pack *pack = ck_pointer(call, ck_is_named(call, "get") ? 6 : 3);
    wait_for(call, pack != NULL ? *pack : (dependence_pack){0});
}

const ck_hook ck_llvm_wait_hooks[] = {
    {"__kmpc_omp_wait_deps", wait_for_dependences},
    {"__kmpc_omp_taskwait_deps_51", wait_unless_deferred},
    {"__tgt_interop_@(init|use|destroy)", use_interop},
    {"__tgt_interop_@(get|use60|release)", use_interop_with_pack},
    {0},
};
