// Correct programs that print what the driver says of their memory, which our margins must not
// change.
#include "checker/tests/partner.h"
#include "suites/hazards/variants/cuda/driver.h"

enum {
    ODD = 5000
};

static void print_sizes(void *x) {
    const CUdeviceptr inside = (CUdeviceptr)x + 8;
    CUdeviceptr start = 0;
    size_t sizes[3] = {};
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_RANGE_SIZE;
    void *answer = &sizes[2];
    cuMemGetAddressRange(&start, &sizes[0], inside);
    cuPointerGetAttribute(&sizes[1], attribute, inside);
    cuPointerGetAttributes(1, &attribute, &answer, inside);
    printf("%d %zu %zu %zu\n", start == (CUdeviceptr)x, sizes[0], sizes[1], sizes[2]);
}

SCENARIO(sizes_of_allocations) {
    void *x = NULL;
    size_t pitch = 0;
    print_sizes(device_array(ODD));
    print_sizes(device_array(64 * BYTES));
    cudaMallocHost(&x, ODD);
    print_sizes(x);
    cudaMallocPitch(&x, &pitch, ODD, 3);
    print_sizes(x);
    cudaMallocAsync(&x, ODD, first);
    print_sizes(x);
}

static void print_use(cudaMemPool_t pool) {
    size_t used[2] = {};
    cudaStreamSynchronize(first);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used[0]);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &used[1]);
    printf("%zu %zu\n", used[0], used[1]);
}

SCENARIO(use_of_a_pool) {
    cudaMemPool_t pool = NULL;
    void *blocks[3] = {};
    size_t zero = 0;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMallocAsync(&blocks[0], ODD, first);
    cudaMallocAsync(&blocks[1], BYTES, first);
    print_use(pool);
    cudaFreeAsync(blocks[1], first);
    print_use(pool);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero);
    print_use(pool);
    cudaMallocAsync(&blocks[2], ODD, first);
    print_use(pool);
}

SCENARIO(pool_with_a_limit_is_filled) {
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
    properties.location = {cudaMemLocationTypeDevice, 0};
    properties.maxSize = 64 * BYTES;
    cudaMemPool_t pool = NULL;
    void *x = NULL;
    cudaMemPoolCreate(&pool, &properties);
    printf("%d\n", cudaMallocFromPoolAsync(&x, properties.maxSize, pool, first));
}

SCENARIO(size_in_another_process) {
    cudaIpcMemHandle_t handle;
    cudaIpcGetMemHandle(&handle, device_array(ODD));
    run_partner("partner_prints_a_size", handle);
}

SCENARIO(time_between_events_shows_that_they_are_over) {
    double *x = device_array();
    cudaEvent_t events[] = {new_event(0), new_event(0)};
    float time = 0;
    cudaEventRecord(events[0], first);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1);
    cudaEventRecord(events[1], first);
    while (cudaEventElapsedTime(&time, events[0], events[1]) == cudaErrorNotReady) {
    }
    printf("%d\n", cudaMemsetAsync(x, 0, BYTES, second));
}
