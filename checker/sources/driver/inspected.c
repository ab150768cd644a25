#include "checker/sources/driver/inspected.h"

#include "checker/engine/index.h"
#include "checker/process/lock.h"
#include "checker/process/log.h"
#include "checker/process/sites.h"
#include "checker/sources/contents/nan_log.h"
#include "checker/sources/contents/nans.h"
#include "checker/sources/footprint/patches.h"

#include <string.h>

enum {
    BYTES_OF_A_WARP = 128
};

// For this thread's call.
static _Thread_local CK_LIST(ck_operands) kernels;
static _Thread_local uint64_t probe_argument;
static _Thread_local bool is_watching; // a graph has one watched address, of its first such kernel

static int site_with_code(int site, int64_t pc, bool is_exact) {
    const ck_function *function = ck_function_at(pc);
    const char *kernel = ck_site_kernel(site);
    if (is_exact && (function == NULL || kernel == NULL || strcmp(function->name, kernel) != 0)) {
        return 0;
    }
    return ck_site_at_instruction(site, pc);
}

// The command reads the code for atomics, and for the types of what is stored.
static void log_code(int site, const ck_kernel_call *kernel) {
    static ck_index logged;
    const ck_function *function = ck_function_named(kernel->module, kernel->name);
    if (function != NULL && ck_index_find(&logged, site) == NULL) {
        ck_index_get(&logged, site, sizeof(uint64_t));
        ck_log("code\t%d\t%d", ck_site_logged(site),
               ck_site_logged(ck_site_in_function(site, function, 0)));
    }
}

// The kernels of a graph share the probe's argument, which has the number of the first.
static void look_for_nan(const ck_operands *operands, void *module) {
    const uint64_t argument = ck_nans_look(operands, &is_watching);
    if (argument != 0) {
        const uint64_t below_number = argument % (1ULL << CK_NUMBER_SHIFT);
        probe_argument |= kernels.items[0].number << CK_NUMBER_SHIFT | below_number;
        ck_nan_log_find_code_with(site_with_code);
        ck_patches_need(module);
        return;
    }
    int64_t bytes = 0;
    for (int i = 0; i < operands->arrays.count; i++) {
        bytes += operands->arrays.items[i].span.width;
    }
    ck_patches_count_unobserved(module, bytes / BYTES_OF_A_WARP);
}

void ck_inspected_add(ck_operands operands, const ck_launch *launch, const ck_kernel_call *kernel) {
    operands.has_unseen_arrays |= !kernel->has_arguments;
    ck_operands_add_launch(&operands, launch);
    log_code(operands.site, kernel);
    ck_inspect_before(&operands);
    CK_APPEND(kernels, operands);
    if (ck_options.first_nan && ck_is_observable(kernel->module)) {
        look_for_nan(&operands, kernel->module);
    }
}

void ck_inspected_attach(const Sanitizer_LaunchData *data) {
    if (!ck_is_patched(data->module)) {
        return;
    }
    if (probe_argument != 0) {
        ck_functions_locate(data->module, data->functionName);
    }
    (void)CK_IGNORED(ck_sanitizer.sanitizerSetLaunchCallbackData(
        data->hLaunch, data->function, data->hStream, ck_address((int64_t)probe_argument)));
}

void ck_inspected_finish(bool has_succeeded) {
    for (int i = 0; i < kernels.count; i++) {
        ck_inspect_after(&kernels.items[i], has_succeeded);
    }
    free(kernels.items);
    kernels = (__typeof__(kernels)){0};
    probe_argument = 0;
    is_watching = false;
}
