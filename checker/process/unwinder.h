// Makes backtrace() fit to be called under the checker's lock, and in its signal handler.
#ifndef CK_PROCESS_UNWINDER_H
#define CK_PROCESS_UNWINDER_H

void ck_unwinder_start(void);

// For a signal handler. It takes none of the loader's locks.
int ck_unwind(void **frames, int most);

#endif
