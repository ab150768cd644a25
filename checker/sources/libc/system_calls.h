// The routines that hand memory to the kernel, which fails where a page is protected. Such memory
// is held open for the call, which is passed on with its registers and its stack as they are.
#ifndef CK_SOURCES_LIBC_SYSTEM_CALLS_H
#define CK_SOURCES_LIBC_SYSTEM_CALLS_H

#include <stdbool.h>

bool ck_system_call_is_wanted(const char *name);

// NULL for a routine that is none of them.
void *ck_system_call_replacement(const char *name, void *real);

#endif
