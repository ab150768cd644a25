// Fault: two threads share a cuBLAS handle, and each sets its stream. A call may then go to the
// other thread's stream, which its caller doesn't wait for.
// Rule: cuBLAS, "Thread Safety": a change to a shared handle can affect other threads' calls.
#include "suites/harness/handles.h"

static void scale(cublasHandle_t handle, cudaStream_t stream, int n, double *x) {
    const double factor = 2;
    CHECK(cublasSetStream(handle, stream));
#pragma omp target update to(x[0 : n])
    CHECK(cublasDscal(handle, n, &factor, case_device(x), 1));
    CHECK(cudaStreamSynchronize(stream));
#pragma omp target update from(x[0 : n])
}

void run_case(void) {
    const int n = case_size(4000, 8000);
    const double *values = case_integers(n);
    static cublasHandle_t handles[2];
    cudaStream_t streams[2];
    double *data[2];
    for (int which = 0; which < 2; which++) {
        if (handles[which] == NULL) {
            CHECK(cublasCreate(&handles[which]));
        }
        streams[which] = case_stream(which);
        data[which] = case_produce(values);
        double *x = data[which];
#pragma omp target update from(x[0 : n])
    }

    case_stall(streams[1]);
#pragma omp parallel for num_threads(2)
    for (int which = 0; which < 2; which++) {
        cublasHandle_t handle = handles[0]; // FAULT
        if (!case_faulty()) {
            handle = handles[which]; // REPAIR
        }
        scale(handle, streams[which], n, data[which]); // earlier, and shared-handle
    }

    CHECK(cudaDeviceSynchronize());
    EXPECT_EACH(i, n, data[0][i], 2 * values[i]);
    EXPECT_EACH(i, n, data[1][i], 2 * values[i]);
}
