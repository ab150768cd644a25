// Logs where a thread is as its process crashes, or is about to be ended for a hang. It runs in a
// signal handler, perhaps over a broken heap, so it allocates nothing and takes no lock of ours.
#ifndef CK_PROCESS_LAST_STACK_H
#define CK_PROCESS_LAST_STACK_H

#include <signal.h>
#include <stdbool.h>

// `shakedown hunt` sends this to each thread of a run that has reached its time limit.
#define CK_STACK_REQUEST SIGRTMAX

// Whether the stack is logged before that signal's default action.
bool ck_last_stack_is_for(int number);

void ck_last_stack_log(int number, const ucontext_t *context);

#endif
