// The C library's routines that hand memory to the kernel, which fails where a page is protected.
// Such memory is exempt for the call, and counts as read or written by it.
#ifndef CK_SOURCES_LIBC_SYSTEM_CALLS_H
#define CK_SOURCES_LIBC_SYSTEM_CALLS_H

// NULL for a routine that is none of them. With a `real` of NULL, it only asks that.
void *ck_system_call_replacement(const char *name, void *real);

#endif
