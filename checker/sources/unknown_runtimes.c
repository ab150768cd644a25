// Ways to offload, or to start and order tasks, that no source follows.
#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/sources.h"

// The families of LLVM and GCC are here too, for the entry points that older and newer versions
// have, and that other vendors add.
static const char *const entry_points[] = {
    "__tgt_!(?(un)register_*|rtl_*|init_all_rtls|*mapper*component?(s)|print_device_info|"
    "set_info_flag|activate_record_replay|target_nowait_query)",
    "__kmpc_@(fork_*|barrier_*|omp_task!(yield)|omp_target_*|taskloop*|*taskgraph*|*record_task|"
    "proxy_task_*)",
    "GOMP_@(target!(_map_indirect_ptr)|parallel*|task!(yield|_reduction_remap|group_reduction_*))",
    "GOACC_*",
    "__nvomp_*",
    "__pgi_uacc_@(data*|compute*|*launch*|up*|enter|wait*)",
    "?(_)cray@($mt_*|_acc_*|_start_acc_*)",
    "?(_)_lomp_*",
};

static const char other_gpus[] = "lib@(hsa-runtime64|ze_loader|OpenCL)";

bool ck_unknown_runtime_may_want(const char *name) {
    static const char *const starts[] = {"GOACC_", "nvomp_", "pgi_uacc_", "cray", "lomp_"};
    name += strspn(name, "_");
    bool found = false;
    for (size_t i = 0; i < sizeof starts / sizeof *starts && !found; i++) {
        found = strncmp(name, starts[i], strlen(starts[i])) == 0;
    }
    return found;
}

static bool give_up(const ck_routine *routine, ck_registers *registers) {
    ck_give_up(CK_ROW_UNKNOWN_RUNTIME);
    ck_routine_invoke(routine, registers);
    return true;
}

bool ck_unknown_runtime_claim(ck_routine *routine) {
    bool found = false;
    for (size_t i = 0; i < sizeof entry_points / sizeof *entry_points && !found; i++) {
        found = ck_name_matches(entry_points[i], routine->activity.name);
    }
    routine->shortcut = give_up;
    return found;
}

// AMD's and Intel's runtimes have LLVM's entry points, but their kernels can't be observed.
void ck_unknown_runtime_finish(void) {
    if (ck_options.order_only || ck_ledger_count(CK_ROW_JUDGED_BY_ARGUMENTS) == 0) {
        return;
    }
    const ck_modules all = ck_modules_now();
    for (int i = 0; i < all.count; i++) {
        if (ck_name_matches(other_gpus, all.items[i].name)) {
            ck_give_up(CK_ROW_UNKNOWN_DEVICE);
        }
    }
}
