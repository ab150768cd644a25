// Fault: a stencil writes to the array that it reads, so some neighbours are new and some old.
// Rule: OpenMP 5.1, 1.4.1: a read and an unsynchronised write of one location are a data race.
#include "suites/harness/case.h"

void run_case(void) {
    const int n = 100000;
    const bool faulty = case_faulty();
    double *x = case_zeros(n + 1);
    double *y = case_zeros(n + 1);
#pragma omp target teams distribute parallel for map(tofrom : x[0 : n + 1], y[0 : n + 1])
    for (int i = 0; i < n; i++) {
        double *result = faulty ? x : y; // REPAIR
        const double left = x[i];        // FAULT: earlier
        result[i + 1] = left + 1;        // FAULT: kernel-race
    }
    EXPECT_EACH(i, n, x[i + 1] + y[i + 1], 1);
}
