// Reads the `declare target` variables from LLVM's tables.
#ifndef CK_SOURCES_LLVM_GLOBALS_H
#define CK_SOURCES_LLVM_GLOBALS_H

#include "checker/sources/openmp/items.h"

// `images` is what __tgt_register_lib takes.
void ck_llvm_add_globals(const ck_runtime *runtime, const void *images);

#endif
