// Fault: a region refills a buffer that a queued library call has yet to read.
// Rule: cuBLAS, "Parallelism with Streams": inputs are read when the call runs.
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = case_size(100, 1000);
    const double *values = case_reals(n);
    double *x = case_produce(values);
    double *y = case_produce(case_nans(n));

    case_queue_scale(case_layer_stream(0), n, 2, x, y); // earlier
    if (!case_faulty()) {
        sd_stream_wait(case_layer_stream(0)); // REPAIR
    }
    sd_buffer_zero(x, n); // FAULT: missing-wait

    sd_stream_wait(case_layer_stream(0));
    const double *result = case_consume(y);
    EXPECT_EACH(i, n, result[i], 2 * values[i]);
}
