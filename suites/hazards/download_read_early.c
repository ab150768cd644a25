// Fault: the host reads a download with no wait. To pageable memory the copy would have blocked.
// Rule: CUDA Runtime API, "API synchronization behavior": a copy to pinned memory is only queued.
#include "suites/harness/streams.h"

void run_case(void) {
    const int n = case_size(4000, 8000);
    const size_t bytes = n * sizeof(double);
    const double *values = case_reals(n);
    const void *x = case_device(case_produce(values));
    double *pinned = NULL;
    CHECK(cudaMallocHost((void **)&pinned, bytes));
    pinned[n / 2] = NAN;
    cudaStream_t stream = case_stream(0);

    QUEUE(stream, cudaMemcpyAsync(pinned, x, bytes, cudaMemcpyDeviceToHost, stream)); // earlier
    if (!case_faulty()) {
        case_wait(stream); // REPAIR
    }
    const double middle = pinned[n / 2]; // FAULT: missing-wait

    case_wait(stream);
    CHECK(cudaFreeHost(pinned));
    EXPECT_EQUAL(middle, values[n / 2]);
}
