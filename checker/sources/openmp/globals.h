// The program's `declare target` variables, which are mapped from the start.
#ifndef CK_SOURCES_OPENMP_GLOBALS_H
#define CK_SOURCES_OPENMP_GLOBALS_H

#include "checker/sources/openmp/items.h"

// A library's are left out, as it may be unloaded. `name` must last.
void ck_global_add(const ck_runtime *runtime, ck_range host, const char *name);

// Before a construct with this list. This lets go of the lock.
void ck_globals_map(ck_operation *operation, const ck_map_list *list);

#endif
