// What a kernel's instructions tell of things for which the Sanitizer API has no patch.
#ifndef CK_SOURCES_FOOTPRINT_MACHINE_CODE_H
#define CK_SOURCES_FOOTPRINT_MACHINE_CODE_H

#include "checker/sources/footprint/table.h"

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
    bool has_fence;            // whose scope is wider than a block
    bool may_signal_in_shared; // with volatile accesses, which look like plain ones there
    bool calls_out;            // of this code, so that what it calls counts too
} ck_code_traits;

typedef struct {
    const char *instructions;
    int count;
    int major; // its GPU's compute capability
} ck_machine_code;

// Whether all traits can be read from such a GPU's code. Fences and signals can for all.
bool ck_machine_code_is_known(int major);

ck_code_traits ck_machine_code_traits(ck_machine_code code);

// What a function does, its caller does too.
void ck_code_traits_add(ck_code_traits *traits, ck_code_traits callee);

// An atomic update with no instruction of its own is a plain load, and then a loop that swaps.
bool ck_load_starts_a_swap(ck_machine_code code, int64_t offset);

#endif
