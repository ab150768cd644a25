// Shares a kernel's footprint out among the program's buffers.
#ifndef CK_ANALYSES_FOOTPRINTS_H
#define CK_ANALYSES_FOOTPRINTS_H

#include "checker/engine/access.h"

// Calls `judge` with one access for each buffer. What lies in none is a runtime's own business.
// The pieces must not interleave, and have at most one dimension.
void ck_footprint_split(const ck_access *footprint, void (*judge)(const ck_access *));

#endif
