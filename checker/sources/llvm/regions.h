// Target regions. One that is not observed is judged by the buffers that its clauses name.
#ifndef CK_SOURCES_LLVM_REGIONS_H
#define CK_SOURCES_LLVM_REGIONS_H

#include "checker/sources/call.h"

extern const ck_hook ck_region_hooks[];

#endif
