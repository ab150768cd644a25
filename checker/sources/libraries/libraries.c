// The routines of NVIDIA's libraries.
#include "checker/sources/libraries/dense.h"
#include "checker/sources/libraries/fft.h"
#include "checker/sources/libraries/returns.h"
#include "checker/sources/libraries/work.h"
#include "checker/sources/sources.h"

static void pass_on(ck_call *call) {
    ck_forward(call);
}

bool ck_libraries_claim(ck_routine *routine) {
    const ck_module *module = ck_module_at(routine->real);
    if (module == NULL || module->owner != CK_OF_LIBRARY) {
        return false;
    }
    routine->author = CK_FROM_LIBRARY;
    if (ck_dense_claim(routine) || ck_hook_up(routine, ck_fft_hooks)) {
        return true;
    }
    char successor[128];
    snprintf(successor, sizeof successor, "%s_v2", routine->activity.name);
    const bool has_successor = ck_find_function_beside(routine->real, successor) != NULL;
    const bool gives_status = ck_routine_gives_status(routine->activity.name, has_successor);
    routine->handler = gives_status ? ck_library_call : pass_on;
    return true;
}
