// Fault: `target update` fetches a GEMM's result with no wait.
// Rule: cuBLAS, "Parallelism with Streams": a call is only queued.
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = case_size(4, 32);
    const double *values = case_integers((size_t)n * n);
    double *a = case_produce(values);
    double *c = case_produce(case_nans((size_t)n * n));

    case_queue_product(n, n, n, a, a, c); // earlier
    if (!case_faulty()) {
        sd_stream_wait(case_layer_stream(0)); // REPAIR
    }
#pragma omp target update from(c[0 : n * n]) // FAULT: missing-wait

    sd_stream_wait(case_layer_stream(0));
    const double *expected = case_product(n, n, n, values, values);
    EXPECT_EACH(i, n * n, c[i], expected[i]);
}
