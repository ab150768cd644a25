// Reports the faults that a source has seen inside one kernel.
#ifndef CK_ANALYSES_INSIDE_H
#define CK_ANALYSES_INSIDE_H

#include "checker/events/event.h"

void ck_inside_see(const ck_fault_inside *fault);

#endif
