// Correct programs whose reasons the checker can't follow.
#include "checker/tests/partner.h"
#include "suites/hazards/variants/cuda/driver.h"

#include <cublasLt.h>

static void print_first(const double *x, cudaStream_t stream) {
    double value = 0;
    cudaMemcpyAsync(&value, x, sizeof value, cudaMemcpyDefault, stream);
    printf("%g\n", value);
}

SCENARIO(another_process_waits_for_the_event) {
    double *x = device_array();
    cudaEvent_t event = new_event(cudaEventDisableTiming | cudaEventInterprocess);
    cudaIpcEventHandle_t handle;
    cudaIpcGetEventHandle(&handle, event);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1);
    cudaEventRecord(event, first);
    run_partner("partner_waits_for_an_event", handle);
    print_first(x, second); // possible streams-unordered
}

SCENARIO(stream_waits_for_a_value_that_a_memset_writes) {
    double *flag = device_array();
    double *x = device_array();
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1);
    cudaMemsetAsync(flag, 1, 1, first);
    cuStreamWaitValue32(second, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ);
    print_first(x, second); // possible streams-unordered
}

SCENARIO(algorithms_are_looked_up) {
    cublasLtHandle_t handle = NULL;
    cublasLtMatmulAlgo_t algorithm;
    const cudaDataType type = CUDA_R_64F;
    int found = 0;
    cublasLtCreate(&handle);
    for (int id = 0; id < 100; id++) {
        found += cublasLtMatmulAlgoInit(handle, CUBLAS_COMPUTE_64F, type, // possible failed-call
                                        type, type, type, type, id, &algorithm) == 0;
    }
    printf("%d\n", found);
}
