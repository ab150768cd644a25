// The code of the program's modules: what each function is like, and where it lies on the GPU.
#ifndef CK_SOURCES_FOOTPRINT_FUNCTIONS_H
#define CK_SOURCES_FOOTPRINT_FUNCTIONS_H

#include "checker/sources/cuda/sanitizer.h"
#include "checker/sources/footprint/machine_code.h"

typedef struct ck_module_code ck_module_code;

typedef struct {
    uint64_t key;
    const char *name;
    ck_module_code *module;
    ck_machine_code code;
    ck_code_traits traits;
    int64_t shared_end; // of a kernel's static shared memory, or 0 where that is not known
    int64_t shared_alignment;
    bool is_kernel;
    int64_t start; // 0 until it is located
} ck_function;

// For a module that is to be observed, on a GPU of that major compute capability.
void ck_functions_read(const Sanitizer_ResourceModuleData *data, int major);

// Findings that are held back may still need it, so it lasts until another is read.
void ck_functions_forget(void *module);

// NULL where the module's code can't be read.
const ck_function *ck_function_named(void *module, const char *name);

// Whether GCC has compiled it.
bool ck_is_of_gcc(void *module);

// With those of all that it may call.
ck_code_traits ck_function_traits(const ck_function *function);

// Finds where a kernel lies, and what it may call. It lets go of the lock.
void ck_functions_locate(void *module, const char *kernel);

// Among those that have been located; or NULL.
const ck_function *ck_function_at(int64_t pc);
const ck_function *ck_function_near(unsigned low_pc); // by the lower half alone

// `site` with that instruction added, if it is known. The module is saved beside the log.
int ck_site_at_instruction(int site, int64_t pc);
int ck_site_in_function(int site, const ck_function *function, int64_t offset);

#endif
