// Fault: a small work array is declared outside the loop, so all threads share it.
// Rule: OpenMP 5.1, 1.4.1: unsynchronised writes to one location are a data race.
#include "suites/harness/case.h"

void run_case(void) {
    const int n = 100000;
    const bool faulty = case_faulty();
    double *x = case_zeros(n);
    double shared[2] = {0};
#pragma omp target teams distribute parallel for map(from : x[0 : n]) map(tofrom : shared)
    for (int i = 0; i < n; i++) {
        double own[2] = {0};
        double *work = faulty ? shared : own; // REPAIR
        work[i % 2] = i;                      // FAULT: earlier
        x[i] = work[0] + work[1];             // FAULT: kernel-race
    }
    EXPECT_EACH(i, n, x[i], i);
}
