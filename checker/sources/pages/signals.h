// Stands between the program and its signal handlers, for which the library defines sigaction and
// its kin. It takes SIGSEGV and SIGTRAP ahead of the program, which still sees its own handlers and
// gets the signals that are not the checker's.
#ifndef CK_SOURCES_PAGES_SIGNALS_H
#define CK_SOURCES_PAGES_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

// Looks the real routines up, as a handler could not.
void ck_signals_start(void);

// From now on, a crash logs its stack first. The program still sees the default action.
void ck_signals_log_last_stacks(void);

// No thread can block the two, since a blocked fault would end the process. Returns false if the
// program's calls don't come here.
bool ck_signals_reserve(void);

// `handler` returns whether the signal was the checker's.
bool ck_signals_take(bool (*handler)(int, siginfo_t *, ucontext_t *));

// Takes the two out of a set that is to be blocked.
void ck_signals_keep_ours(sigset_t *set);

// For a thread that the C library has started with all signals blocked.
void ck_signals_unblock_ours(void);

#endif
