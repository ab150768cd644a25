// memcpy, memcmp and their kin. A stop would show only the first bytes that one of them touches in
// a page, so a range with a protected page is told exactly, and is held open for the call.
#ifndef CK_SOURCES_LIBC_MEMORY_ROUTINES_H
#define CK_SOURCES_LIBC_MEMORY_ROUTINES_H

#include "checker/interpose/modules.h"

void ck_memory_routines_start(void);

// NULL for a routine that is none of them. With a `real` of NULL, it only asks that.
void *ck_memory_routine_replacement(const char *name, void *real);

// The same for the copies of OpenMP's runtime.
void *ck_runtime_copy_replacement(const ck_module *importer, const char *name);

#endif
