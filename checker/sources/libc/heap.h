// The program's allocations. An array gets pages of its own, so that all of it can be watched.
#ifndef CK_SOURCES_LIBC_HEAP_H
#define CK_SOURCES_LIBC_HEAP_H

#include "checker/interpose/modules.h"

// NULL for an import that is to be left alone. With a `real` of NULL, it only asks that.
void *ck_heap_replacement(const ck_module *importer, const char *name, void *real);

// Until this is called, allocations are left as they are.
void ck_heap_start(void);

// While a thread expects storage, LLVM's runtime gets it with margins, for these sizes.
void ck_heap_expect_storage(const int64_t *sizes, int count);

#endif
