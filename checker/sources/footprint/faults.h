// Turns what the cells have shown of one kernel into events, with the help of its machine code.
#ifndef CK_SOURCES_FOOTPRINT_FAULTS_H
#define CK_SOURCES_FOOTPRINT_FAULTS_H

#include "checker/engine/memory.h"
#include "checker/process/queue.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/reaches.h"
#include "checker/sources/footprint/table.h"

// Starts as {0}.
typedef struct {
    ck_kernel_party parties[2]; // the two that have come last, in their order
    CK_LIST(ck_kernel_fault) faults;
    CK_LIST(ck_reach_of_instruction) reaches;
    int64_t dynamic_shared_bytes;
} ck_inside;

// For a record of an instruction, a reach or a fault.
void ck_inside_take(ck_inside *inside, ck_record record);

// Frees what `inside` holds.
void ck_inside_emit(ck_inside *inside, const ck_access *launch, ck_kernel_traits code,
                    ck_place *place);

#endif
