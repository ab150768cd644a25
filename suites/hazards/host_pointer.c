// Fault: a host address is passed off as a device pointer. A GPU faults, unless it can reach host
// memory. Then it reads the stale host copy.
// Rule: OpenMP 5.1, 2.14.5: a pointer in `is_device_ptr` must be a valid device pointer.
#include "suites/harness/case.h"

#include <stdint.h>

void run_case(void) {
    const double *values = case_reals(1);
    const double *mapped = case_produce(values);
    uintptr_t address = (uintptr_t)mapped; // FAULT
    if (!case_faulty()) {
        address = (uintptr_t)case_device(mapped); // REPAIR
    }
    const double *x = (const double *)address; // NOLINT(performance-no-int-to-ptr)
    double result = 0;
#pragma omp target is_device_ptr(x) map(from : result) // host-pointer
    result = x[0];
    EXPECT_EQUAL(result, values[0]);
}
