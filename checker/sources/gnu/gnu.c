// GCC's target constructs. The driver tells what they do, so this only names and counts them.
#include "checker/process/totals.h"
#include "checker/sources/sources.h"
#include "checker/sources/statuses.h"

static void run_construct(ck_call *call) {
    ck_forward(call);
    if (call->operation.launched) {
        ck_count(CK_REGIONS);
    } else if (call->operation.queued_work && !ck_is_named(call, "update")) {
        ck_count(CK_MAPS);
    }
    ck_status_see_construct();
}

static const ck_hook hooks[] = {
    {"GOMP_target?(_@(ext|data|data_ext|end_data|update|update_ext|enter_exit_data))",
     run_construct},
    {0},
};

bool ck_gnu_claim(ck_routine *routine) {
    routine->author = CK_FROM_RUNTIME;
    return ck_hook_up(routine, hooks);
}
