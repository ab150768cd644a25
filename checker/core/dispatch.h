// From a diverted call to its handler.
#ifndef CK_CORE_DISPATCH_H
#define CK_CORE_DISPATCH_H

#include "checker/core/call.h"

// The stub for an imported function, or NULL if it is of no interest.
void *ck_dispatch_stub_for(const char *name);

void ck_dispatch(ck_call *call);

// Logs what is counted until the end.
void ck_dispatch_finish(void);

// Counts a region or a new mapping on a device, without which there was nothing to check.
void ck_dispatch_count_construct(void);

void ck_dispatch_count_unmodelled(const ck_call *call);

#endif
