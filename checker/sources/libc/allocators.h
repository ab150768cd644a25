// The routines of C and C++ that allocate and free, whichever library defines them.
#ifndef CK_SOURCES_LIBC_ALLOCATORS_H
#define CK_SOURCES_LIBC_ALLOCATORS_H

#include "checker/interpose/modules.h"

// Whether it is one of C++'s operators new and delete.
bool ck_is_allocating_operator(const char *name);

// NULL for an import that is to be left alone. With a `real` of NULL, it only asks that.
void *ck_allocator_replacement(const ck_module *importer, const char *name, void *real);

#endif
