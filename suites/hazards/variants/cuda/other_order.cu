// Whole contexts, green ones, and values that a stream writes.
#include "suites/hazards/variants/cuda/driver.h"

struct green {
    CUgreenCtx context;
    cudaStream_t stream;
};

static green new_green() {
    CUdevResource all = {};
    CUdevResourceDesc description = NULL;
    green made = {};
    cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM);
    cuDevResourceGenerateDesc(&description, &all, 1);
    cuGreenCtxCreate(&made.context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    cuGreenCtxStreamCreate(&made.stream, made.context, CU_STREAM_NON_BLOCKING, 0);
    return made;
}

SCENARIO(event_is_recorded_for_the_wrong_green_context) {
    double *x = device_array();
    double *y = device_array();
    const green greens[] = {new_green(), new_green()};
    cudaEvent_t event = new_event();
    set<<<BLOCKS, THREADS, 0, greens[0].stream>>>(x, 1, 1); // earlier
    cuGreenCtxRecordEvent(greens[faulty].context, event);
    cudaStreamWaitEvent(first, event);
    copy<<<BLOCKS, THREADS, 0, first>>>(y, x); // streams-unordered
}

SCENARIO(wrong_green_context_waits) {
    double *x = device_array();
    double *y = device_array();
    const green greens[] = {new_green(), new_green()};
    cudaEvent_t event = new_event();
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1); // earlier
    cudaEventRecord(event, first);
    cuGreenCtxWaitEvent(greens[faulty].context, event);
    copy<<<BLOCKS, THREADS, 0, greens[0].stream>>>(y, x); // streams-unordered
}

SCENARIO(streams_of_a_green_context_need_an_event) {
    double *x = device_array();
    double *y = device_array();
    const green own = new_green();
    cudaStream_t streams[2] = {};
    cudaEvent_t event = new_event();
    cuGreenCtxStreamCreate(&streams[0], own.context, CU_STREAM_NON_BLOCKING, 0);
    cuGreenCtxStreamCreate(&streams[1], own.context, CU_STREAM_NON_BLOCKING, 0);
    set<<<BLOCKS, THREADS, 0, streams[0]>>>(x, 1, 1); // earlier
    cudaEventRecord(event, streams[faulty]);
    cudaStreamWaitEvent(own.stream, event);
    copy<<<BLOCKS, THREADS, 0, own.stream>>>(y, x); // streams-unordered
    cudaStreamDestroy(streams[0]);
}

SCENARIO(context_is_recorded_too_early) {
    double *x = device_array();
    double *y = device_array();
    CUcontext context = NULL;
    cudaEvent_t event = new_event();
    cuCtxGetCurrent(&context);
    cuCtxRecordEvent(context, event);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1); // earlier
    if (!faulty) {
        cuCtxRecordEvent(context, event);
    }
    cuCtxWaitEvent(context, event);
    copy<<<BLOCKS, THREADS, 0, second>>>(y, x); // streams-unordered
}

SCENARIO(event_that_could_be_shared_is_recorded_on_the_wrong_stream) {
    double *x = device_array();
    cudaEvent_t event = new_event(cudaEventDisableTiming | cudaEventInterprocess);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1); // earlier
    cudaEventRecord(event, other());
    cudaStreamWaitEvent(second, event);
    cudaMemsetAsync(x, 0, BYTES, second); // streams-unordered
}

SCENARIO(kernel_reads_a_written_value_early) {
    double *x = NULL;
    double *y = device_array();
    cudaMalloc(&x, sizeof *x);
    cudaMemsetAsync(x, 0, faulty * sizeof *x, first);
    cudaDeviceSynchronize();
    cuStreamWriteValue64(first, (CUdeviceptr)x, 0, 0); // earlier
    copy<<<1, 1, 0, other()>>>(y, x);                  // streams-unordered
}

SCENARIO(race_comes_after_a_value_was_waited_for) {
    double *flag = device_array();
    double *x = device_array();
    CUstreamBatchMemOpParams steps[2] = {};
    steps[0].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, (CUdeviceptr)flag, {1}};
    steps[1].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, (CUdeviceptr)flag, {1}};
    cuStreamBatchMemOp(first, 2, steps, 0);
    cudaStreamSynchronize(first);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1);   // earlier
    set<<<BLOCKS, THREADS, 0, other()>>>(x, 1, 2); // streams-unordered
}
