// Ends a job in which no process makes progress, after each has said where it is.
#ifndef CK_PROCESS_WATCHDOG_H
#define CK_PROCESS_WATCHDOG_H

#include <stdbool.h>

typedef struct {
    const char *name;  // it must last; NULL where the thread is in no call
    bool polls;        // calling it is no sign of progress
    bool runs_program; // it calls back into the program, so being in it is no wait
    // It doesn't start the watchdog. Many libraries make such calls before a program forks, and
    // the child is checked only if the watchdog has not been started.
    bool is_incidental;
} ck_activity;

// Bracket each real call. The first returns what the second needs, and starts the watchdog.
ck_activity ck_watchdog_enter(ck_activity activity);
void ck_watchdog_leave(ck_activity outer);

// `finish` is called before the stuck threads are reported.
void ck_watchdog_before_the_end(void (*finish)(void *unused));

// Whether the process has made any watched call.
bool ck_watchdog_is_running(void);

#endif
