// Copies from and to protected pages without opening them, as a debugger does. Opening them would
// let every other thread through for as long.
#ifndef CK_SOURCES_PAGES_FORCED_COPY_H
#define CK_SOURCES_PAGES_FORCED_COPY_H

#include "checker/engine/bytes.h"

// Both need the lock. `own` is the checker's memory.
void ck_pages_read(void *own, ck_range source);
void ck_pages_write(ck_range target, const void *own);

#endif
