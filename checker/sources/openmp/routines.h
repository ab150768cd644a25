// OpenMP's routines for device memory.
#ifndef CK_SOURCES_OPENMP_ROUTINES_H
#define CK_SOURCES_OPENMP_ROUTINES_H

#include "checker/sources/call.h"

// Their routines have a ck_runtime for their row.
extern const ck_hook ck_routine_hooks[];

// Looks for pointers in an upload from `host`, and puts it in the trace.
void ck_routines_see_upload(ck_call *call, ck_span device, int64_t host);

#endif
