// The process's loaded modules: whose each one is, and what it defines.
//
// Nothing here takes the loader's main lock, runs a constructor or changes dlerror(). The caller
// sees to it that only one thread is here at a time.
#ifndef CK_INTERPOSE_MODULES_H
#define CK_INTERPOSE_MODULES_H

#include "checker/engine/bytes.h"

#include <link.h>

typedef enum {
    CK_OF_PROGRAM,
    CK_OF_SYSTEM,  // the C library, OpenMP's host runtimes, the checker
    CK_OF_CUDA,    // the driver and the shared runtime
    CK_OF_OFFLOAD, // OpenMP's runtimes for devices
    CK_OF_LIBRARY, // NVIDIA's numerical and communication libraries
    CK_OF_MPI,
} ck_owner;

typedef struct {
    ck_range range;
    int64_t base;
    const char *path; // empty for the program itself; it lasts
    const char *name; // such as libcublas; it lasts
    ck_owner owner;
    const ElfW(Dyn) * dynamic;
} ck_module;

typedef struct {
    const ck_module *items; // in the order of loading
    int count;
    uint64_t changes; // loads and unloads so far
} ck_modules;

// These two are valid until the next call of either.
ck_modules ck_modules_now(void);
const ck_module *ck_module_at(const void *address);

// Needs no lock.
uint64_t ck_modules_changes(void);

int64_t ck_module_entry(const ck_module *module, int tag);
const void *ck_module_table(const ck_module *module, int tag);

// The function of that name in one module, in the first that has it, or beside another function.
void *ck_module_function(const ck_module *module, const char *name);
void *ck_find_function(const char *name);
void *ck_find_function_beside(const void *known, const char *name);

static inline void *ck_address(int64_t word) {
    return (void *)word; // NOLINT(performance-no-int-to-ptr)
}

#endif
