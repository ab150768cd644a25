// Fault: a task lacks its `depend`, so its region may run before the one that makes its input.
// Rule: OpenMP 5.1, 2.19.11, depend Clause: only dependences order sibling tasks.
#include "suites/harness/case.h"

static void fill(int n, double *x) {
#pragma omp target // earlier
    for (int i = 0; i < n; i++) {
        x[i] = i;
    }
}

static void copy(int n, double *y, const double *x) {
#pragma omp target // tasks-unordered
    for (int i = 0; i < n; i++) {
        y[i] = x[i];
    }
}

void run_case(void) {
    const int n = case_size(4000, 8000);
    double *x = case_nans(n);
    double *y = case_nans(n);
    // Not case_produce: up to LLVM 16, a teams region on the host device makes later tasks hang.
#pragma omp target data map(to : x[0 : n]) map(from : y[0 : n])
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        case_hold_region(x);
#pragma omp task depend(out : x[0])
        fill(n, x);
        if (case_faulty()) {
#pragma omp task // FAULT
            copy(n, y, x);
        } else {
#pragma omp task depend(in : x[0]) // REPAIR
            copy(n, y, x);
        }
#pragma omp taskwait
    }
    EXPECT_EACH(i, n, y[i], i);
}
