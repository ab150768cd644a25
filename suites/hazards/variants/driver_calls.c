// The driver's less usual calls, as far as the mock has them. cuda/ has more, for a GPU.
#include "suites/hazards/variants/api.h"
#include "suites/hazards/variants/scenario.h"

#include <cuda.h>

enum {
    BYTES = 1000
};

static void *streams[2];

static CUdeviceptr new_block(void) {
    CUdeviceptr block = 0;
    cuMemAlloc(&block, BYTES);
    return block;
}

static void copy_on(void *stream, CUdeviceptr target, CUdeviceptr source) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    cudaMemcpyAsync((void *)target, (void *)source, BYTES, WITHIN_DEVICE, stream);
}

static void fill_on(void *stream, CUdeviceptr target) {
    copy_on(stream, target, new_block());
}

static void *new_event(void) {
    void *event = NULL;
    cudaEventCreate(&event);
    return event;
}

typedef struct {
    CUgreenCtx context;
    CUstream stream;
} green;

static green new_green(void) {
    green made = {0};
    cuGreenCtxCreate(&made.context, NULL, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    cuGreenCtxStreamCreate(&made.stream, made.context, CU_STREAM_NON_BLOCKING, 0);
    return made;
}

static CUdeviceptr map(CUmemGenericAllocationHandle memory) {
    CUdeviceptr start = 0;
    cuMemAddressReserve(&start, BYTES, 0, 0, 0);
    cuMemMap(start, BYTES, 0, memory, 0);
    cuMemSetAccess(start, BYTES, NULL, 0);
    return start;
}

SCENARIO(copy_goes_by_the_size_that_the_driver_tells) {
    const CUdeviceptr source = new_block();
    CUdeviceptr start = 0;
    size_t size = 0;
    cuMemGetAddressRange(&start, &size, new_block());
    copy_on(streams[0], start + size - BYTES + faulty, source); // past-end
}

SCENARIO(wrong_green_context_is_recorded) {
    const green greens[] = {new_green(), new_green()};
    const CUdeviceptr x = new_block();
    void *event = new_event();
    fill_on(greens[0].stream, x);
    cuGreenCtxRecordEvent(greens[faulty].context, event);
    cudaStreamWaitEvent(streams[0], event, 0);
    fill_on(streams[0], x); // streams-unordered
}

SCENARIO(wrong_green_context_is_made_to_wait) {
    const green greens[] = {new_green(), new_green()};
    const CUdeviceptr x = new_block();
    void *event = new_event();
    fill_on(streams[0], x);
    cudaEventRecord(event, streams[0]);
    cuGreenCtxWaitEvent(greens[faulty].context, event);
    fill_on(greens[0].stream, x); // streams-unordered
}

SCENARIO(copies_meet_through_later_aliases) {
    const CUdeviceptr views[] = {map(1), map(1), map(1), map(2)};
    cuMemUnmap(views[0], BYTES);
    fill_on(streams[0], views[1]);
    fill_on(streams[1], views[faulty ? 2 : 3]); // streams-unordered
}

SCENARIO(copy_meets_a_written_value) {
    const CUdeviceptr x = new_block();
    cuStreamWriteValue32(streams[0], x, 1, 0); // earlier
    copy_on(streams[faulty], new_block(), x);  // streams-unordered
}

SCENARIO(value_may_have_ordered_two_copies) {
    const CUdeviceptr x = new_block();
    cuStreamWaitValue32(streams[1], new_block(), 1, 0);
    fill_on(streams[0], x);
    fill_on(streams[faulty], x); // possible streams-unordered
}

SCENARIO(another_process_may_have_ordered_two_copies) {
    const CUdeviceptr x = new_block();
    void *event = new_event();
    fill_on(streams[0], x);
    cuEventRecordWithFlags(event, streams[0], 0);
    cuIpcGetEventHandle(&(CUipcEventHandle){0}, event);
    fill_on(streams[faulty], x); // possible streams-unordered
}

SCENARIO(doubt_ends_when_the_value_has_come) {
    const CUdeviceptr x = new_block();
    cuStreamWaitValue32(streams[1], new_block(), 1, 0);
    cudaStreamSynchronize(streams[1]);
    fill_on(streams[0], x);
    fill_on(streams[faulty], x); // streams-unordered
}

#if CUDA_VERSION >= 13000
static void copy_both(CUdeviceptr targets[2], CUdeviceptr sources[2]) {
    CUmemcpyAttributes in_order = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
    cuMemcpyBatchAsync(targets, sources, (size_t[]){BYTES, BYTES}, 2, &in_order, &(size_t){0}, 1,
                       streams[0]);
}

SCENARIO(copy_meets_a_batch) {
    CUdeviceptr targets[] = {new_block(), new_block()};
    copy_both(targets, (CUdeviceptr[]){new_block(), new_block()});
    fill_on(streams[faulty], targets[1]); // streams-unordered
}

SCENARIO(batch_reads_what_it_writes) {
    CUdeviceptr targets[] = {new_block(), new_block()};
    const CUdeviceptr source = new_block();
    copy_both(targets, (CUdeviceptr[]){source, faulty ? targets[0] : source}); // streams-unordered
}
#endif

int main(int argc, char **argv) {
    const scenario *chosen = choose_scenario(argc, argv);
    cudaStreamCreateWithFlags(&streams[0], NON_BLOCKING);
    cudaStreamCreateWithFlags(&streams[1], NON_BLOCKING);
    chosen->run();
    return cudaDeviceSynchronize();
}
