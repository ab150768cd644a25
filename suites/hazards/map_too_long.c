// Fault: a field is allocated without its halo, but mapped with it. The device gets whatever lies
// behind the field on the host.
// Rule: OpenMP 5.1, 2.1.5, Array Sections: a section must be a subset of the original array.
#include "suites/harness/case.h"

void run_case(void) {
    const int interior = case_size(4000, 8000);
    const int n = interior + 512;
    int allocated = interior; // FAULT
    if (!case_faulty()) {
        allocated = n; // REPAIR
    }
    const double *speed = case_zeros(allocated);
#pragma omp target enter data map(to : speed[0 : n]) // map-too-long

    int moving = 0;
#pragma omp target teams distribute parallel for reduction(+ : moving)
    for (int i = 0; i < n; i++) {
        moving += speed[i] != 0;
    }

#pragma omp target exit data map(delete : speed[0 : n])
    EXPECT_EQUAL(moving, 0);
}
