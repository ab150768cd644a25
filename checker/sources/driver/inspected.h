// Shows kernels to the trace and to the search for NaN. One call launches one, or a graph of them.
#ifndef CK_SOURCES_DRIVER_INSPECTED_H
#define CK_SOURCES_DRIVER_INSPECTED_H

#include "checker/sources/contents/inspection.h"
#include "checker/sources/cuda/arguments.h"
#include "checker/sources/cuda/sanitizer.h"

// At the call's entry, for each kernel in turn. This and the last let go of the lock.
void ck_inspected_add(ck_operands operands, const ck_launch *launch, const ck_kernel_call *kernel);

// With --first-nan, as the driver reports a kernel.
void ck_inspected_attach(const Sanitizer_LaunchData *data);

void ck_inspected_finish(bool has_succeeded);

#endif
