// Fault: a sum is mapped, but has no `reduction`, so most of its terms are lost.
// Rule: OpenMP 5.1, 1.4.1: unsynchronised writes to one location are a data race.
#include "suites/harness/case.h"

void run_case(void) {
    const int n = 100000;
    const double *x = case_integers(n);
    double sum = 0;
    if (case_faulty()) {
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : sum)
        for (int i = 0; i < n; i++) {
            sum += x[i] * x[i]; // FAULT: earlier, and kernel-race
        }
    } else {
#pragma omp target teams distribute parallel for map(to : x[0 : n]) reduction(+ : sum) // REPAIR
        for (int i = 0; i < n; i++) {
            sum += x[i] * x[i];
        }
    }
    double expected = 0;
    for (int i = 0; i < n; i++) {
        expected += x[i] * x[i];
    }
    EXPECT_EQUAL(sum, expected);
}
