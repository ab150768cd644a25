// Each source's claim to the program's imports. A routine comes with its name and its real
// function, and the source that returns true has filled in the rest.
#ifndef CK_SOURCES_SOURCES_H
#define CK_SOURCES_SOURCES_H

#include "checker/sources/call.h"

bool ck_llvm_claim(ck_routine *routine);
bool ck_gnu_claim(ck_routine *routine);
bool ck_openacc_claim(ck_routine *routine);
bool ck_libraries_claim(ck_routine *routine);
bool ck_tasks_claim(ck_routine *routine);
bool ck_mpi_claim(ck_routine *routine);

// This claim comes last. The second is for the end of the process.
bool ck_unknown_runtime_claim(ck_routine *routine);
void ck_unknown_runtime_finish(void);

// `images` is what __tgt_register_lib takes.
void ck_llvm_see_images(const void *images);

// A quick look at a name, which comes before the claim.
bool ck_mpi_may_want(const char *name);
bool ck_unknown_runtime_may_want(const char *name);

// As ck_call_run, for a routine of MPI.
void ck_mpi_run(const ck_routine *routine, ck_registers *registers);

// Whether it is MPI's binding for another language, whose calls of C's routines are the program's.
bool ck_mpi_is_binding(const ck_module *module);

#endif
