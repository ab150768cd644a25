// OpenMP's data constructs and its device memory routines.
#ifndef CK_SOURCES_LLVM_DATA_H
#define CK_SOURCES_LLVM_DATA_H

#include "checker/sources/llvm/mappings.h"

extern const ck_hook ck_data_hooks[];

// After the call, for the copies that item `i` has made to or from a mapping.
void ck_item_copied(ck_call *call, const ck_map_list *list, int i, int directions);

#endif
