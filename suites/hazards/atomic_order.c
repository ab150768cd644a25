// Fault: a floating-point sum is made with atomics, so its bits depend on the threads' order.
// Rule: OpenMP 5.1, 2.19.7: atomic updates are indivisible, but not ordered.
#include "offload/reduce.h"
#include "suites/harness/layers.h"

static double dot(int n, const double *x, const double *y) {
    double sum = 0;
    if (case_faulty()) {
#pragma omp target teams distribute parallel for map(tofrom : sum)
        for (int i = 0; i < n; i++) {
#pragma omp atomic // FAULT
            sum += x[i] * y[i];
        }
    } else {
        sd_reducer reducer = {0};
        sum = sd_reduce_dot(&reducer, n, x, y, NULL); // REPAIR: a fixed order
        sd_reducer_destroy(&reducer);
    }
    return sum;
}

void run_case(void) {
    const int n = 10000; // Clang 14 retries each update until it wins, which costs n squared
    const double *x = case_produce(case_reals(n));
    const double *y = case_produce(case_reals(n));
    const double first = dot(n, x, y);
    EXPECT_EACH(run, 3, dot(n, x, y), first);
}
