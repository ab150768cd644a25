// The library defines longjmp and its kin, since a program may leave a signal handler by them.
#ifndef CK_SOURCES_PAGES_JUMPS_H
#define CK_SOURCES_PAGES_JUMPS_H

// Looks the real routines up, as a handler could not.
void ck_jumps_start(void);

#endif
