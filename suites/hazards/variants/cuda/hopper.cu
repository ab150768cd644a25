// Races through bulk copies, tensor copies and programmatic dependent launch.
#include "suites/hazards/variants/cuda/helpers.h"

#include <cuda.h>

// Earlier GPUs lack these instructions, and the scenarios are not run there.
#if __CUDA_ARCH__ >= 900
#define PTX(...) asm volatile(__VA_ARGS__ : "memory")
#endif
#ifndef PTX
#define PTX(...)
#endif

enum {
    TILE_BYTES = THREADS * sizeof(double),
    SIDE = 256, // of a square of doubles
    BOX = 16,
};

static __shared__ __align__(128) double tile[THREADS];
static __shared__ unsigned long long barrier;

static __device__ unsigned in_shared(const void *pointer) {
    return __cvta_generic_to_shared(pointer);
}

static __device__ void expect_tile() {
    PTX("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(in_shared(&barrier)),
        "r"((int)TILE_BYTES));
}

static __device__ void await_tile() {
    int is_there = 0;
    for (int tries = 0; !is_there && tries < 100000; tries++) {
        PTX("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
            "selp.u32 %0, 1, 0, p; }" : "=r"(is_there) : "r"(in_shared(&barrier)));
    }
}

static __global__ void load_tile(const double *x) {
    expect_tile();
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(in_shared(tile)),
        "l"(x), "r"((int)TILE_BYTES), "r"(in_shared(&barrier)));
    await_tile();
}

static __global__ void store_tile(double *x, bool adds) {
    if (adds) {
        PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u64 [%0], [%1], %2;" ::"l"(x),
            "r"(in_shared(tile)), "r"((int)TILE_BYTES));
    } else {
        PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(x),
            "r"(in_shared(tile)), "r"((int)TILE_BYTES));
    }
    PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::);
}

static __global__ void load_box(const __grid_constant__ CUtensorMap map, int column, int row) {
    expect_tile();
    PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3}], [%4];" ::"r"(in_shared(tile)),
        "l"(&map), "r"(column), "r"(row), "r"(in_shared(&barrier)));
    await_tile();
}

static __global__ void store_box(const __grid_constant__ CUtensorMap map) {
    PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, 0}], [%1];" ::"l"(&map),
        "r"(in_shared(tile)));
    PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::);
}

SCENARIO(bulk_store_meets_a_kernel) {
    double *x = device_array();
    store_tile<<<1, 1, 0, first>>>(x, false);             // earlier
    set<<<1, 1, 0, second>>>(x + THREADS - faulty, 1, 1); // streams-unordered
}

SCENARIO(bulk_load_meets_a_kernel) {
    double *x = device_array();
    set<<<1, 1, 0, first>>>(x + THREADS - faulty, 1, 1); // earlier
    load_tile<<<1, 1, 0, second>>>(x);                   // streams-unordered
}

SCENARIO(only_bulk_reductions_may_meet) {
    double *x = device_array();
    store_tile<<<1, 1, 0, first>>>(x, true);     // earlier
    store_tile<<<1, 1, 0, second>>>(x, !faulty); // streams-unordered
}

static CUtensorMap map_of_square(double *x) {
    decltype(&cuTensorMapEncodeTiled) encode = NULL;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, 0);
    const cuuint64_t sizes[] = {SIDE, SIDE};
    const cuuint64_t strides[] = {SIDE * sizeof *x};
    const cuuint32_t box[] = {BOX, BOX};
    const cuuint32_t steps[] = {1, 1};
    CUtensorMap map;
    encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 2, x, sizes, strides, box, steps, {}, {}, {}, {});
    return map;
}

// The box hangs over the right edge, and so would reach the next row's start.
SCENARIO(tensor_load_meets_a_kernel) {
    double *x = device_array();
    const CUtensorMap map = map_of_square(x);
    set<<<1, 1, 0, first>>>(x + 20 * SIDE - faulty, 1, 1);   // earlier
    load_box<<<1, 1, 0, second>>>(map, SIDE - BOX / 2, BOX); // streams-unordered
}

// The Sanitizer API doesn't show such a store.
SCENARIO(tensor_store_meets_a_kernel) {
    double *x = NULL;
    double *y = device_array();
    cudaMalloc(&x, BYTES);
    store_box<<<1, 1, 0, first>>>(map_of_square(x)); // earlier
    copy<<<1, BOX, 0, other()>>>(y, x);              // possible streams-unordered
}

static __global__ void produce(double *x) {
    PTX("griddepcontrol.launch_dependents;" ::);
    x[threadIdx.x] = 1;
}

static __global__ void consume(double *to, const double *early, const double *late) {
    const double before = early[threadIdx.x];
    PTX("griddepcontrol.wait;" ::);
    to[threadIdx.x] = before + late[threadIdx.x];
}

static __global__ void consume_at_once(double *to, const double *early, const double *late) {
    to[threadIdx.x] = early[threadIdx.x] + late[threadIdx.x];
}

static const cudaLaunchConfig_t *early_start() {
    static cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    static const cudaLaunchConfig_t launch = {1, THREADS, 0, first, &attribute, 1};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    return &launch;
}

SCENARIO(dependent_kernel_lacks_its_wait) {
    double *x = device_array();
    double *y = device_array();
    const auto kernel = faulty ? consume_at_once : consume;
    produce<<<1, THREADS, 0, first>>>(x);               // earlier
    cudaLaunchKernelEx(early_start(), kernel, y, y, x); // streams-unordered
}

SCENARIO(dependent_kernel_waits_too_late) {
    double *x = device_array();
    double *y = device_array();
    produce<<<1, THREADS, 0, first>>>(x);                             // earlier
    cudaLaunchKernelEx(early_start(), consume, y, faulty ? x : y, x); // streams-unordered
}

SCENARIO(dependent_kernel_overlaps_only_the_last) {
    double *x = device_array();
    double *y = device_array();
    double *z = device_array();
    produce<<<1, THREADS, 0, first>>>(x);
    produce<<<1, THREADS, 0, first>>>(faulty ? x : z);           // earlier
    cudaLaunchKernelEx(early_start(), consume_at_once, y, x, x); // streams-unordered
}

SCENARIO(dependent_node_lacks_its_wait) {
    double *x = device_array();
    double *y = device_array();
    const auto kernel = faulty ? consume_at_once : consume;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    produce<<<1, THREADS, 0, first>>>(x);               // earlier
    cudaLaunchKernelEx(early_start(), kernel, y, y, x); // streams-unordered
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, first);
}
