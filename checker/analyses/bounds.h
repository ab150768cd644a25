// Kernels that leave their buffers. The sources keep a margin free after each one, so that an
// overrun shows there before it reaches a neighbour.
#ifndef CK_ANALYSES_BOUNDS_H
#define CK_ANALYSES_BOUNDS_H

#include "checker/engine/access.h"

void ck_bounds_judge(const ck_access *footprint);

#endif
