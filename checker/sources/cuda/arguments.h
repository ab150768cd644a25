// What the driver can tell of a kernel before it is launched.
#ifndef CK_SOURCES_CUDA_ARGUMENTS_H
#define CK_SOURCES_CUDA_ARGUMENTS_H

#include "checker/engine/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    void *module;       // NULL where the driver doesn't say, and likewise the name
    const char *name;   // lasts as long as the module
    bool has_arguments; // or else they are not known
    CK_LIST(int64_t) arguments;
} ck_kernel_call;

// From a launch's CUfunction or CUkernel, and its last two parameters. A structure gives a word for
// each eight bytes. It lets go of the lock, and may load the kernel as its launch would.
ck_kernel_call ck_kernel_call_of(void *context, void *handle, void **parameters, void **extra);

// For when a module is unloaded, as its functions' handles may be used again.
void ck_arguments_forget_functions(void);

#endif
