// What a kernel's instructions tell of things for which the Sanitizer API has no patch.
#ifndef CK_SOURCES_FOOTPRINT_MACHINE_CODE_H
#define CK_SOURCES_FOOTPRINT_MACHINE_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool waits_for_grid;      // somewhere, as cudaGridDependencySynchronize does
    int prologue;             // so many instructions at its start can run only before that wait
    bool has_strong_accesses; // volatile or atomic loads or stores
    bool loads_tensors;
    bool stores_tensors;
    bool copies_in_bulk;
    bool calls_out; // of this code, so that what it calls counts too
} ck_code_traits;

// Whether the code of GPUs with this major compute capability can be read.
bool ck_machine_code_is_known(int major);

ck_code_traits ck_machine_code_traits(const void *code, size_t bytes);

#endif
