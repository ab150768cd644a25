// The entry points of LLVM's OpenMP runtime.
#include "checker/sources/llvm/data.h"
#include "checker/sources/llvm/regions.h"
#include "checker/sources/llvm/routines.h"
#include "checker/sources/sources.h"

// Within its task, a deferred data construct is made to block, as a deferred region is.
static void make_blocking(ck_routine *routine) {
    const char *name = routine->activity.name;
    if (ck_name_matches("__tgt_target_data_*_nowait_mapper", name)) {
        char blocking[64];
        const int stem = (int)(strlen(name) - strlen("nowait_mapper"));
        snprintf(blocking, sizeof blocking, "%.*smapper", stem, name);
        routine->real = ck_find_function_beside(routine->real, blocking) ?: routine->real;
    }
}

bool ck_llvm_claim(ck_routine *routine) {
    const char *name = routine->activity.name;
    routine->is_construct = strncmp(name, "__", 2) == 0;
    // GCC's runtime has the device memory routines too.
    const bool is_llvms = ck_find_function_beside(routine->real, "__tgt_register_lib") != NULL;
    routine->author = CK_FROM_LLVM;
    make_blocking(routine);
    return is_llvms &&
           (ck_hook_up(routine, ck_region_hooks) || ck_hook_up(routine, ck_data_hooks) ||
            ck_hook_up(routine, ck_routine_hooks));
}
