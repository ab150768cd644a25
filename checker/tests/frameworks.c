// Faults made through a framework, within NVTX's ranges, and in a pool that NVTX describes.
#include "checker/tests/mock/Kokkos_Mock.hpp"
#include "suites/hazards/variants/scenario.h"

#include <nvtx3/nvToolsExtMem.h>
#include <stdio.h>

enum {
    N = 1000,
    BYTES = N * sizeof(double),
    SLOT = 2 * BYTES,
};

static void *streams[2];
static double *values;
static void *blas;

static void fill(void *stream, void *target) {
    cudaMemcpyAsync(target, values, BYTES, TO_DEVICE, stream);
}

SCENARIO(instances_are_not_fenced) {
    void *view = kokkos_view("density", BYTES);
    kokkos_fill("first fill", streams[0], view, values, BYTES);       // earlier
    kokkos_fill("second fill", streams[faulty], view, values, BYTES); // streams-unordered
}

SCENARIO(each_step_has_a_range) {
    void *view = kokkos_view("density", BYTES);
    nvtxDomainHandle_t domain = nvtxDomainCreateA("solver");
    nvtxDomainRangePushEx(
        domain,
        &(nvtxEventAttributes_t){NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                 .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
                                 .message.registered = nvtxDomainRegisterStringA(domain, "solve")});
    for (int step = 0; step < 100; step++) {
        char name[32];
        snprintf(name, sizeof name, "step %d", step);
        nvtxRangePushA(name);
        void *stream = streams[faulty && step % 2];
        cudaMemcpyAsync(view, values, BYTES, TO_DEVICE, stream); // earlier, and streams-unordered
        nvtxRangePop();
    }
    nvtxDomainRangePop(domain);
}

typedef struct {
    char *start;
    nvtxMemHeapHandle_t heap;
} pool;

// It is the middle of an allocation, all of which has been set.
static pool new_pool(void) {
    char *whole = kokkos_view("all", 4L * SLOT);
    for (int part = 0; part < 4 * SLOT / BYTES; part++) {
        fill(streams[0], whole + (long)part * BYTES);
    }
    cudaDeviceSynchronize();
    const nvtxMemVirtualRangeDesc_t range = {2L * SLOT, whole + SLOT};
    const nvtxMemHeapDesc_t heap = {NVTX_EXT_COMPATID_MEM,
                                    sizeof heap,
                                    .usage = NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR,
                                    .type = NVTX_MEM_TYPE_VIRTUAL_ADDRESS,
                                    .typeSpecificDescSize = sizeof range,
                                    .typeSpecificDesc = &range};
    return (pool){whole + SLOT, nvtxMemHeapRegister(NULL, &heap)};
}

static double *take(pool from, long slot) {
    const nvtxMemVirtualRangeDesc_t range = {BYTES, from.start + slot * SLOT};
    nvtxMemRegionNameDesc_t name = {NVTX_MEM_REGION_REF_TYPE_HANDLE, NVTX_MESSAGE_TYPE_ASCII,
                                    .name.ascii = "block"};
    nvtxMemRegionsRegister(NULL, &(nvtxMemRegionsRegisterBatch_t){
                                     NVTX_EXT_COMPATID_MEM, sizeof(nvtxMemRegionsRegisterBatch_t),
                                     NVTX_MEM_TYPE_VIRTUAL_ADDRESS, from.heap, 1, sizeof range,
                                     &range, &name.region.handle});
    nvtxMemRegionsName(NULL, &(nvtxMemRegionsNameBatch_t){NVTX_EXT_COMPATID_MEM,
                                                          sizeof(nvtxMemRegionsNameBatch_t), 0, 1,
                                                          sizeof name, &name});
    return (double *)range.ptr;
}

static void give_back(const double *block) {
    const nvtxMemRegionRef_t region = {block};
    nvtxMemRegionsUnregister(NULL,
                             &(nvtxMemRegionsUnregisterBatch_t){
                                 NVTX_EXT_COMPATID_MEM, sizeof(nvtxMemRegionsUnregisterBatch_t),
                                 NVTX_MEM_REGION_REF_TYPE_POINTER, 1, sizeof region, &region});
}

SCENARIO(reused_block_is_not_set) {
    const pool own = new_pool();
    double *x = take(own, 0);
    fill(streams[0], x);
    give_back(x);
    x = take(own, 0);
    if (!faulty) {
        fill(streams[0], x);
    }
    cublasDcopy_v2(blas, N, x, 1, take(own, 1), 1); // unwritten
}

SCENARIO(block_is_reused_while_busy) {
    const pool own = new_pool();
    double *x = take(own, 0);
    cudaMemcpyAsync(x, values, BYTES, TO_DEVICE, streams[0]); // earlier
    give_back(x);
    cudaMemcpyAsync(take(own, 0), values, BYTES, TO_DEVICE, streams[faulty]); // streams-unordered
}

SCENARIO(copy_overruns_a_block) {
    double *x = take(new_pool(), 0);
    cudaMemcpyAsync(x + faulty, values, BYTES, TO_DEVICE, streams[0]); // past-end
}

SCENARIO(race_is_beside_the_pool) {
    const pool own = new_pool();
    take(own, 0);
    char *after = own.start + 2L * SLOT;
    cublasDcopy_v2(blas, N, (double *)after, 1, take(own, 1), 1);      // earlier
    cudaMemcpyAsync(after, values, BYTES, TO_DEVICE, streams[faulty]); // streams-unordered
}

#ifndef WITH_MOCK
SCENARIO(kernel_overruns_a_block) {
    const pool own = new_pool();
    double *x = take(own, 0);
    double *y = take(own, 1);
    const int count = N + faulty;
#pragma omp target teams distribute parallel for is_device_ptr(x, y) // out-of-bounds
    for (int i = 0; i < count; i++) {
        x[i] = y != NULL;
    }
}
#endif

int main(int argc, char **argv) {
    const scenario *chosen = choose_scenario(argc, argv);
    cudaStreamCreateWithFlags(&streams[0], NON_BLOCKING);
    cudaStreamCreateWithFlags(&streams[1], NON_BLOCKING);
    cudaMallocHost((void **)&values, BYTES);
    cublasCreate_v2(&blas);
    cublasSetStream_v2(blas, streams[0]);
    chosen->run();
    return cudaDeviceSynchronize();
}
