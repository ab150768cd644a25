// A program may try algorithms until a library accepts one, so a refusal need not be a fault.
#ifndef CK_SOURCES_LIBRARIES_REFUSALS_H
#define CK_SOURCES_LIBRARIES_REFUSALS_H

#include "checker/sources/call.h"

// Tells of the status of a call that has been made. `output` is what it writes first, or 0.
void ck_library_see_status(ck_call *call, int64_t output);

#endif
