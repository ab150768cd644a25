// Takes SIGSEGV and SIGTRAP ahead of the program, which still sees its own handlers and gets the
// signals that are not the checker's. The library defines sigaction and its kin for that.
#ifndef CK_SOURCES_PAGES_SIGNALS_H
#define CK_SOURCES_PAGES_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

// From now on no thread can block the two, since a blocked fault would end the process. Returns
// false if the program's calls don't come here.
bool ck_signals_reserve(void);

// `handler` returns whether the signal was the checker's.
bool ck_signals_take(bool (*handler)(int, siginfo_t *, ucontext_t *));

#endif
