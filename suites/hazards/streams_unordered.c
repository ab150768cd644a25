// Fault: a call on one stream reads what a call on another is still to write.
// Rule: CUDA Programming Guide, "Streams": different streams run in any order.
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = case_size(100, 1000);
    const double *values = case_reals(n);
    double *y = case_produce(case_nans(n));
    double *z = case_produce(case_nans(n));

    case_queue_scale(case_layer_stream(0), n, 2, case_produce(values), y); // earlier
    if (!case_faulty()) {
        sd_stream_wait(case_layer_stream(0)); // REPAIR
    }
    case_queue_scale(case_layer_stream(1), n, 2, y, z); // FAULT: streams-unordered

    sd_stream_wait(case_layer_stream(1));
    sd_stream_wait(case_layer_stream(0));
    const double *result = case_consume(z);
    EXPECT_EACH(i, n, result[i], 4 * values[i]);
}
