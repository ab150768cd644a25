// Memory that doesn't come from cudaMalloc.
#include "suites/hazards/variants/cuda/driver.h"

enum {
    FEW = 100
};

SCENARIO(kernel_overruns_pinned_memory) {
    double *x = NULL;
    cudaMallocHost(&x, FEW * sizeof *x);
    set<<<1, FEW + faulty, 0, first>>>(x, 1, 1); // out-of-bounds
}

SCENARIO(kernel_overruns_memory_from_a_pool) {
    double *x = NULL;
    cudaMallocAsync(&x, FEW * sizeof *x, first);
    set<<<1, FEW + faulty, 0, first>>>(x, 1, 1); // out-of-bounds
    cudaFreeAsync(x, first);
}

static void fill_in_a_graph(int count) {
    double *x = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&x, FEW * sizeof *x, first);
    set<<<1, count, 0, first>>>(x, 1, 1);
    cudaFreeAsync(x, first);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, first);
}

SCENARIO(kernel_overruns_a_graphs_memory) {
    fill_in_a_graph(FEW + faulty); // out-of-bounds
}

SCENARIO(kernel_writes_one_row_too_many) {
    double *x = NULL;
    size_t pitch = 0;
    cudaMallocPitch(&x, &pitch, FEW, FEW);
    set<<<1, FEW + faulty, 0, first>>>(x, pitch / sizeof *x, 1); // out-of-bounds
}

SCENARIO(host_reads_a_download_into_its_pool) {
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
    properties.location = {cudaMemLocationTypeHostNuma, 0};
    const cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0},
                                      cudaMemAccessFlagsProtReadWrite};
    cudaMemPool_t pool = NULL;
    cudaMemPoolCreate(&pool, &properties);
    cudaMemPoolSetAccess(pool, &access, 1);
    double *host = NULL;
    double *x = device_array();
    cudaMallocFromPoolAsync(&host, BYTES, pool, first);
    cudaStreamSynchronize(first);
    host[0] = 1;
    copy<<<1, 1, 0, first>>>(x, host);
    cudaMemcpyAsync(host, x, BYTES, cudaMemcpyDefault, first); // earlier
    cudaStreamSynchronize(other());
    printf("%g\n", *(volatile double *)&host[N / 2]); // missing-wait
    cudaFreeAsync(host, first);
}

struct mappable {
    CUmemGenericAllocationHandle handle;
    size_t bytes;
};

static mappable new_mappable() {
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    mappable made = {};
    cuMemGetAllocationGranularity(&made.bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    cuMemCreate(&made.handle, made.bytes, &properties, 0);
    return made;
}

static double *map(mappable memory) {
    const CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0},
                                    CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr start = 0;
    cuMemAddressReserve(&start, memory.bytes, 0, 0, 0);
    cuMemMap(start, memory.bytes, 0, memory.handle, 0);
    cuMemSetAccess(start, memory.bytes, &access, 1);
    return (double *)start;
}

SCENARIO(kernels_meet_through_an_alias) {
    const mappable memory = new_mappable();
    double *x = map(memory);
    double *alias = map(memory);
    set<<<1, FEW, 0, first>>>(x, 1, 1);                     // earlier
    set<<<1, FEW, 0, second>>>(alias + FEW - faulty, 1, 2); // streams-unordered
}

SCENARIO(aliases_outlast_the_first_mapping) {
    const mappable memory = new_mappable();
    double *views[] = {map(memory), map(memory), map(memory)};
    cuMemRelease(memory.handle);
    cuMemUnmap((CUdeviceptr)views[0], memory.bytes);
    cudaMemsetAsync(views[1], 0, FEW, first);   // earlier
    cudaMemsetAsync(views[2], 0, FEW, other()); // streams-unordered
}
