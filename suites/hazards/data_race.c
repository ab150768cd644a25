// Fault: a matrix product also runs its inner index in parallel, so threads add to one element.
// Rule: OpenMP 5.1, 1.4.1: unsynchronised writes to one location are a data race.
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = 8;
    const int inner = 20000;
    const bool faulty = case_faulty();
    const double *left = case_integers((size_t)n * inner);
    const double *right = case_integers((size_t)inner * n);
    const double *a = case_produce(left);
    const double *b = case_produce(right);
    double *c = case_produce(case_zeros((size_t)n * n));
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n * n * inner; i++) {
        const int k = i / (n * n);
        const int element = i % (n * n);
        const double term = a[k * n + element % n] * b[element / n * inner + k];
        if (faulty) {
            c[element] += term; // FAULT: earlier, and kernel-race
        } else {
#pragma omp atomic // REPAIR
            c[element] += term;
        }
    }
    const double *result = case_consume(c);
    const double *expected = case_product(n, n, inner, left, right);
    EXPECT_EACH(i, n * n, result[i], expected[i]);
}
