// Ends a case that hangs.
#ifndef CASE_WATCHDOG_H
#define CASE_WATCHDOG_H

// Gives the verdict "hang" once case_doing has not been called for `seconds`.
void case_watchdog_start(double seconds);

#endif
