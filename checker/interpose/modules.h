// The process's loaded modules: whose each one is, and what it defines.
//
// Only ck_modules_refresh and ck_modules_changes take a lock of the loader's. The rest read a list
// that is never changed or freed, and are async-signal-safe. Nothing runs a constructor or changes
// dlerror().
#ifndef CK_INTERPOSE_MODULES_H
#define CK_INTERPOSE_MODULES_H

#include "checker/engine/bytes.h"

#include <link.h>

// For what other modules may find in this one.
#define CK_EXPORTED __attribute__((visibility("default")))

typedef enum {
    CK_OF_PROGRAM,
    CK_OF_SYSTEM,  // the C library, allocators, sanitizers, OpenMP's host runtimes, the checker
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
    const ElfW(Phdr) * headers;
    int header_count;
} ck_module;

typedef struct {
    const ck_module *items; // in the order of loading
    int count;
    uint64_t changes; // loads and unloads so far
} ck_modules;

// Returns whether anything had changed. The caller must not have the checker's lock.
bool ck_modules_refresh(void);
uint64_t ck_modules_changes(void);

ck_owner ck_owner_of_file(const char *path);

// As of the last refresh.
ck_modules ck_modules_now(void);
const ck_module *ck_module_at(const void *address);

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
