// Whether a thread is in one of the program's signal handlers, and where none may run.
//
// Such a handler may have interrupted malloc, so the checker neither locks nor allocates there.
// All of this is async-signal-safe.
#ifndef CK_PROCESS_HANDLERS_H
#define CK_PROCESS_HANDLERS_H

#include <signal.h>
#include <stdbool.h>

// The system's number for this thread. glibc has gettid only from 2.30 on.
int ck_thread_id(void);

// The frame of the innermost handler that this thread is running, or NULL.
const void *ck_handler_now(void);
void ck_handler_set(const void *frame);

// Between these, which nest, the program's asynchronous signals wait.
void ck_signals_defer(void);
void ck_signals_resume(void);

// For a signal that has come. Returns whether it must wait, and has then been sent again.
bool ck_signal_must_wait(int number, siginfo_t *info, ucontext_t *context);

#endif
