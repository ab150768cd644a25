// Rule: a collapsed nest whose rows get shorter may have unsigned indices.
// Source: OpenMP 5.1, 2.11.1, Canonical Loop Nest Form.
// Covers: collapse
#include "suites/harness/case.h"

enum {
    N = 50
};

void run_case(void) {
    double *x = case_zeros((size_t)N * N);
#pragma omp target teams distribute parallel for collapse(2) map(tofrom : x[0 : N * N])
    for (unsigned row = 0; row < N; row++) {
        for (unsigned column = row; column < N; column++) {
            // The remainder keeps a wrong index inside the array.
            x[(row * N + column) % (N * N)] += 1;
        }
    }
    EXPECT_EACH(i, N * N, x[i], i % N >= i / N);
}
