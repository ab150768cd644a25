// Which handler takes which routine.
#ifndef CK_HOOKS_HOOKS_H
#define CK_HOOKS_HOOKS_H

#include "checker/core/call.h"

// Fills in a routine from its name. Returns false if its calls are to be left alone.
bool ck_hooks_describe(ck_routine *routine);

// Takes note of the host functions that streams have run.
void ck_hooks_see_callbacks(void);

// The names in these tables lack the suffixes for version, width and default stream.
extern const ck_hook ck_region_hooks[];
extern const ck_hook ck_mapping_hooks[];
extern const ck_hook ck_task_hooks[];
extern const ck_hook ck_wait_hooks[];
extern const ck_hook ck_memory_hooks[];
extern const ck_hook ck_fft_hooks[];
extern const ck_hook ck_handle_hooks[];

// These fill in the handler and the row, if they have the routine.
bool ck_dense_describe(ck_routine *routine, const char *name);
bool ck_mpi_describe(ck_routine *routine, const char *name);

// For a library call whose effects are not known.
void ck_hook_unmodelled(ck_call *call);

#endif
