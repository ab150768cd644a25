// Ends a job in which no process makes progress, after each has said where it is.
#ifndef CK_CORE_WATCHDOG_H
#define CK_CORE_WATCHDOG_H

#include "checker/core/call.h"

// Bracket each real call. The first returns what the second needs, and starts the watchdog.
const ck_routine *ck_watchdog_enter(const ck_routine *routine);
void ck_watchdog_leave(const ck_routine *outer);

#endif
