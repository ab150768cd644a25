// The checker's one lock, under which all of its code runs.
//
// The driver calls the checker while it holds locks of its own. So the checker lets go of this one
// around every call into CUDA, a library or a runtime, and must expect changes meanwhile. The
// loader's locks are never taken under it. The program's signals wait while a thread has it.
#ifndef CK_PROCESS_LOCK_H
#define CK_PROCESS_LOCK_H

#include <stdbool.h>

void ck_lock(void);
void ck_unlock(void);

// Whether this thread has it or is taking it, as a signal handler or a callback must ask.
bool ck_lock_is_mine(void);

// False also in one of the program's signal handlers.
bool ck_may_lock(void);

bool ck_lock_within(double seconds);

// `taken` is called whenever a thread has just got it, and `left` when it has just let go.
void ck_lock_listen(void (*taken)(void), void (*left)(void));

// Bracket the checker's own calls, of which the driver's reports are to be ignored.
void ck_ignore_begin(void);
void ck_ignore_end(void);
bool ck_is_ignoring(void);

#define CK_IGNORED(call)                                                                           \
    ({                                                                                             \
        ck_ignore_begin();                                                                         \
        const __auto_type ck_ignore_result = (call);                                               \
        ck_ignore_end();                                                                           \
        ck_ignore_result;                                                                          \
    })

// For a call that may do a part of the program's own work, such as starting a device.
#define CK_UNLOCKED(call)                                                                          \
    ({                                                                                             \
        ck_unlock();                                                                               \
        const __auto_type ck_unlocked_result = (call);                                             \
        ck_lock();                                                                                 \
        ck_unlocked_result;                                                                        \
    })

// Lets other threads in for a while.
void ck_pause(double seconds);

// Starts a thread on which none of the program's signals can land.
bool ck_start_thread(void *(*run)(void *));

// How many of those this process has.
int ck_own_threads(void);

#endif
