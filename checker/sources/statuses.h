// Calls of CUDA and its libraries that fail, and whether the program deals with that.
#ifndef CK_SOURCES_STATUSES_H
#define CK_SOURCES_STATUSES_H

#include "checker/sources/operation.h"

// Whether CUDA's status says that a kernel has crashed, which ends its context.
bool ck_is_crash(int status);

// `output` is what the call writes first, by which a retry is recognised.
void ck_status_see(ck_operation *operation, int status, int64_t output);

// A library has turned down an algorithm, which the program may only have been trying.
void ck_status_see_refusal(ck_operation *operation, int status);

// A finding names the kernel that has crashed, so the calls that then fail are not to blame.
void ck_status_see_crash_named(void);

// The program has asked CUDA's runtime for its last error, and was told `status`.
void ck_status_see_asked(int status);

// A region or a map, after which a call is no retry.
void ck_status_see_construct(void);

#endif
