// Fault: a loop has `nowait`, and the next reads what other threads of the team write in it.
// Rule: OpenMP 5.1, 2.11.4: with `nowait`, a worksharing loop has no barrier at its end.
#include "suites/harness/case.h"

void run_case(void) {
    enum {
        N = 4096
    };
    const bool faulty = case_faulty();
    double *x = case_nans(N);
    double *y = case_zeros(N);
#pragma omp target parallel map(to : x[0 : N]) map(from : y[0 : N])
    {
#pragma omp for nowait
        for (int i = 0; i < N; i++) {
            x[i] = i; // FAULT: earlier
        }
        if (!faulty) {
#pragma omp barrier // REPAIR
        }
#pragma omp for
        for (int i = 0; i < N; i++) {
            y[i] = x[N - 1 - i]; // FAULT: kernel-race
        }
    }
    EXPECT_EACH(i, N, y[i], N - 1 - i);
}
