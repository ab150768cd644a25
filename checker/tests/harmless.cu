// Correct programs that print what they find. The checker must change none of it.
#include "suites/hazards/variants/cuda/helpers.h"

SCENARIO(capture_of_two_streams) {
    cudaStream_t origin = NULL;
    cudaEvent_t event = NULL;
    cudaGraph_t graph = NULL;
    size_t nodes = 0;
    double *x = device_array();
    cudaStreamCreate(&origin);
    cudaEventCreate(&event);
    int status = cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    status |= cudaEventRecord(event, origin);
    status |= cudaStreamWaitEvent(second, event);
    set<<<1, THREADS, 0, second>>>(x, 1, 1);
    set<<<1, THREADS, 0, first>>>(x + THREADS, 1, 1); // this one runs
    status |= cudaEventRecord(event, second);
    status |= cudaStreamWaitEvent(origin, event);
    status |= cudaStreamEndCapture(origin, &graph);
    status |= cudaGraphGetNodes(graph, NULL, &nodes);
    printf("%d %zu\n", status, nodes);
}

SCENARIO(graph_reserves_no_memory_before_its_launch) {
    double *x = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&x, BYTES, first);
    cudaFreeAsync(x, first);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphDestroy(graph);
    size_t reserved = 0;
    cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &reserved);
    printf("%zu\n", reserved);
}

SCENARIO(last_error_outlasts_other_calls) {
    double *x = device_array();
    void *huge = NULL;
    const int refusal = cudaMalloc(&huge, (size_t)1 << 50);
    set<<<1, THREADS, 0, first>>>(x, 1, 1);
    cudaStreamSynchronize(first);
    const int last = cudaGetLastError();
    printf("%d %d %d\n", refusal, last, cudaGetLastError());
}

SCENARIO(memory_is_asked_for_until_it_is_given) {
    void *block = NULL;
    size_t bytes = (size_t)1 << 50;
    while (cudaMalloc(&block, bytes) != cudaSuccess) {
        bytes >>= 10;
    }
    printf("%zu\n", bytes);
}

static __global__ void wait_for(const volatile int *flag, int *seen) {
    for (int i = 0; i < 3000000 && *flag == 0; i++) {
    }
    *seen = *flag;
}

SCENARIO(kernel_waits_for_the_host) {
    int *flags = NULL;
    cudaMallocHost(&flags, 2 * sizeof *flags);
    double *x = device_array();
    set<<<1, THREADS, 0, second>>>(x, 1, 1); // loading a kernel waits for the others
    flags[0] = 0;
    wait_for<<<1, 1, 0, first>>>(flags, flags + 1);
    set<<<1, THREADS, 0, second>>>(x, 1, 2);
    cudaStreamSynchronize(second);
    *(volatile int *)flags = 1;
    cudaStreamSynchronize(first);
    printf("%d\n", flags[1]);
}

static __global__ void use_the_runtime(double *x) {
    double *own = (double *)malloc(sizeof(double));
    *own = 1;
    x[threadIdx.x] = *own;
    free(own);
    if (threadIdx.x == 0) {
        printf("from a kernel\n");
    }
}

SCENARIO(kernels_share_the_heap_and_printf) {
    double *x = device_array();
    use_the_runtime<<<1, 4, 0, first>>>(x);
    use_the_runtime<<<1, 4, 0, second>>>(x + 4);
}

SCENARIO(pool_hands_memory_from_stream_to_stream) {
    for (int i = 0; i < 40; i++) {
        cudaStream_t stream = i % 2 == 0 ? first : second;
        double *x = NULL;
        cudaMallocAsync(&x, BYTES + i % 3 * BYTES / 2, stream);
        set<<<BLOCKS, THREADS, 0, stream>>>(x, 1, i);
        cudaFreeAsync(x, stream);
    }
    printf("%d\n", cudaGetLastError());
}

SCENARIO(library_reads_what_a_kernel_wrote) {
    double *x = NULL;
    double sum = 0;
    cudaMalloc(&x, BYTES);
    set<<<BLOCKS, THREADS>>>(x, 1, 1);
    cublasDasum(blas_on(NULL), N, x, 1, &sum);
    printf("%g\n", sum);
}
