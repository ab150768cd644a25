#include "checker/sources/cuda/calls.h"

#include "checker/interpose/modules.h"

#include <string.h>

ck_cuda_calls ck_cuda;
bool ck_cuda_is_heard;

#define FIND_CALL(name, ...)                                                                       \
    ck_cuda.name = (__typeof__(ck_cuda.name))ck_module_function(driver, #name);

void ck_cuda_find_calls(void) {
    const ck_modules all = ck_modules_now();
    for (const ck_module *driver = all.items; driver < all.items + all.count; driver++) {
        if (strcmp(driver->name, "libcuda") == 0) {
            CK_EACH_CUDA_CALL(FIND_CALL)
        }
    }
}
