// Correct programs that patching a module, or the probe's argument, could harm or get accused.
#include "suites/hazards/variants/cuda/helpers.h"

#include <thread>

enum {
    LARGE = 16, // times N elements, so that some hundred launches get a module unpatched
    STEPS = 1200,
};

static __global__ void increase(double *x) {
    x[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

static void work_long(double *x, cudaStream_t stream) {
    for (int step = 0; step < STEPS; step++) {
        increase<<<LARGE * BLOCKS, THREADS, 0, stream>>>(x);
    }
}

static void print_first(const double *x) {
    double value = 0;
    const int status = cudaDeviceSynchronize();
    cudaMemcpy(&value, x, sizeof value, cudaMemcpyDefault);
    printf("%d %g\n", status, value);
}

static cudaGraphExec_t end_capture(unsigned long long flags = 0) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph, flags);
    cudaGraphDestroy(graph);
    return executable;
}

SCENARIO(graph_is_captured_after_much_work) {
    double *x = device_array(LARGE * BYTES);
    double *y = device_array(LARGE * BYTES);
    work_long(x, first);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    increase<<<1, THREADS, 0, first>>>(x);
    work_long(y, second);
    copy<<<1, THREADS, 0, first>>>(x + THREADS, x);
    cudaGraphExec_t executable = end_capture();
    for (int step = 0; step < 20; step++) {
        cudaGraphLaunch(executable, first);
    }
    print_first(x);
}

SCENARIO(threads_launch_while_the_module_changes) {
    double *x = device_array(LARGE * BYTES);
    double *y = device_array(LARGE * BYTES);
    std::thread helper(work_long, y, second);
    work_long(x, first);
    helper.join();
    print_first(x);
    print_first(y);
}

static __global__ void await(const volatile int *flag, double *seen) {
    for (int i = 0; i < 5000000 && *flag == 0; i++) {
        __nanosleep(1000);
    }
    *seen = *flag;
}

SCENARIO(kernel_waits_for_the_host_during_much_work) {
    int *flag = NULL;
    cudaMallocHost(&flag, sizeof *flag);
    double *x = device_array(LARGE * BYTES);
    double *seen = device_array();
    *flag = 0;
    increase<<<1, 1, 0, second>>>(x); // loading a kernel waits for the others
    await<<<1, 1, 0, first>>>(flag, seen);
    for (int step = 0; step < 100; step++) {
        increase<<<LARGE * BLOCKS, THREADS, 0, second>>>(x);
    }
    *(volatile int *)flag = 1;
    print_first(seen);
}

SCENARIO(nodes_of_a_chain_read_what_others_wrote) {
    double *x[4];
    for (double *&array : x) {
        cudaMalloc(&array, BYTES);
    }
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    set<<<BLOCKS, THREADS, 0, first>>>(x[0], 1, 7);
    for (int i = 1; i < 4; i++) {
        copy<<<BLOCKS / i, THREADS, 0, first>>>(x[i], x[i - 1]);
    }
    cudaGraphExec_t executable = end_capture();
    for (int step = 0; step < 5; step++) {
        cudaGraphLaunch(executable, first);
    }
    print_first(x[3]);
}

static __global__ void launch_graph(cudaGraphExec_t graph) {
    cudaGraphLaunch(graph, cudaStreamGraphTailLaunch);
}

SCENARIO(kernel_launches_a_graph) {
    double *x = NULL;
    cudaMalloc(&x, BYTES);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 2);
    increase<<<BLOCKS, THREADS, 0, first>>>(x);
    cudaGraphExec_t inner = end_capture(cudaGraphInstantiateFlagDeviceLaunch);
    cudaGraphUpload(inner, first);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    launch_graph<<<1, 1, 0, first>>>(inner);
    cudaGraphExec_t outer = end_capture();
    cudaGraphLaunch(outer, first);
    increase<<<BLOCKS, THREADS, 0, first>>>(x);
    cudaGraphLaunch(inner, first);
    cudaGraphLaunch(outer, first);
    print_first(x);
}
