// The program's `declare target` variables, which are mapped from the start.
#ifndef CK_SOURCES_LLVM_GLOBALS_H
#define CK_SOURCES_LLVM_GLOBALS_H

#include "checker/sources/operation.h"

// `images` is what __tgt_register_lib takes. A library's are left out, as it may be unloaded.
void ck_globals_register(const void *images);

// Before a construct on the device. This lets go of the lock.
void ck_globals_map(ck_operation *operation, int device);

#endif
