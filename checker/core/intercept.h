// Diverts the program's calls, by rewriting its table of imported functions.
//
// A preloaded definition would catch only the names that it was built with. This catches every
// routine of any version, and leaves the libraries' calls of one another alone.
#ifndef CK_CORE_INTERCEPT_H
#define CK_CORE_INTERCEPT_H

#include "checker/core/call.h"

// Diverts the calls of all modules that were loaded since the last time.
void ck_intercept_modules(void);

// A function that runs a call of `routine` through ck_dispatch.
void *ck_intercept_stub(ck_routine *routine);

// The definition of `name` in any other module, or NULL.
void *ck_find_symbol(const char *name);

#endif
