// Races within graphs, and between a graph and a stream.
#include "suites/hazards/variants/cuda/helpers.h"

static void follow(cudaStream_t earlier, cudaStream_t later) {
    cudaEvent_t event = NULL;
    cudaEventCreate(&event);
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
}

static void begin_two_branches() {
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    follow(first, second);
}

static cudaGraph_t end_two_branches() {
    cudaGraph_t graph = NULL;
    follow(second, first);
    cudaStreamEndCapture(first, &graph);
    return graph;
}

static void launch_twice(cudaGraph_t graph, bool keep_original) {
    cudaGraphExec_t executable = NULL;
    cudaGraphInstantiate(&executable, graph, 0);
    if (!keep_original) {
        cudaGraphDestroy(graph);
    }
    cudaGraphLaunch(executable, first);
    cudaGraphLaunch(executable, first);
}

// The branches have twin kernels, so that a mix-up of their nodes would show.
SCENARIO(branch_reads_the_other_branch) {
    double *x[2] = {device_array(), device_array()};
    double *y[2] = {device_array(), device_array()};
    begin_two_branches();
    set<<<BLOCKS, THREADS, 0, second>>>(x[1], 1, 2);
    copy<<<BLOCKS, THREADS, 0, second>>>(y[1], x[1]);
    set<<<BLOCKS, THREADS, 0, first>>>(x[0], 1, 1);                // earlier
    copy<<<BLOCKS, THREADS, 0, second>>>(y[0], x[faulty ? 0 : 1]); // streams-unordered
    launch_twice(end_two_branches(), false);
}

SCENARIO(captured_library_call_lacks_an_edge) {
    double *x = device_array();
    double *y = device_array();
    const double factor = 3;
    cublasHandle_t handle = blas_on(first);
    begin_two_branches();
    cublasDscal(handle, N, &factor, x, 1);                    // earlier
    cudaMemcpyAsync(y, x, BYTES, cudaMemcpyDefault, other()); // streams-unordered
    launch_twice(end_two_branches(), true);
}

SCENARIO(copies_lack_an_edge) {
    double *x = device_array();
    double *y = device_array();
    double *host = NULL;
    cudaMallocHost(&host, BYTES);
    begin_two_branches();
    cudaMemcpyAsync(x, host, BYTES, cudaMemcpyDefault, first);                 // earlier
    cudaMemcpy2DAsync(y, 64, x + 1, 128, 32, 100, cudaMemcpyDefault, other()); // streams-unordered
    launch_twice(end_two_branches(), false);
}

SCENARIO(added_node_lacks_an_edge) {
    double *x = device_array();
    double *y = device_array();
    cudaGraph_t graph = NULL;
    cudaGraphNode_t fill = NULL;
    cudaGraphNode_t reader = NULL;
    const cudaMemsetParams zeros = {x, 0, 0, 4, BYTES / 4, 1};
    void *arguments[] = {&y, &x};
    const cudaKernelNodeParams kernel = {(void *)copy, BLOCKS, THREADS, 0, arguments};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &zeros);           // earlier
    cudaGraphAddKernelNode(&reader, graph, &fill, !faulty, &kernel); // streams-unordered
    launch_twice(graph, false);
}

SCENARIO(child_graphs_lack_an_edge) {
    double *x = device_array();
    double *y = device_array();
    begin_two_branches();
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1); // earlier
    cudaGraph_t writer = end_two_branches();
    begin_two_branches();
    copy<<<BLOCKS, THREADS, 0, first>>>(y, x); // streams-unordered
    cudaGraph_t reader = end_two_branches();

    cudaGraph_t parent = NULL;
    cudaGraphNode_t nodes[2];
    cudaGraphCreate(&parent, 0);
    cudaGraphAddChildGraphNode(&nodes[0], parent, NULL, 0, writer);
    cudaGraphAddChildGraphNode(&nodes[1], parent, nodes, !faulty, reader);
    launch_twice(parent, false);
}

SCENARIO(stream_reads_the_result_of_a_graph) {
    double *x = device_array();
    double *y = device_array();
    double *scratch = NULL;
    begin_two_branches();
    cudaMallocAsync(&scratch, BYTES, first);
    set<<<BLOCKS, THREADS, 0, first>>>(scratch, 1, 1);
    copy<<<BLOCKS, THREADS, 0, first>>>(x, scratch); // earlier
    cudaFreeAsync(scratch, first);
    launch_twice(end_two_branches(), false);
    copy<<<BLOCKS, THREADS, 0, other()>>>(y, x); // streams-unordered
}

// The driver gives the kernels of a chain one argument for the probe.
SCENARIO(stream_meets_the_middle_of_a_chain) {
    double *x[3] = {device_array(), device_array(), device_array()};
    begin_two_branches();
    set<<<BLOCKS, THREADS, 0, first>>>(x[0], 1, 1);
    copy<<<BLOCKS / 2, THREADS, 0, first>>>(x[1], x[0]); // earlier
    set<<<BLOCKS / 4, THREADS, 0, first>>>(x[2], 1, 1);
    launch_twice(end_two_branches(), false);
    set<<<1, 1, 0, second>>>(x[1] + N / 2 - faulty, 1, 1); // streams-unordered
}

SCENARIO(update_makes_branches_meet) {
    double *x[3] = {device_array(), device_array(), device_array()};
    cudaGraphExec_t executable = NULL;
    for (int step = 0; step < 20; step++) {
        double *target = x[faulty && step == 19 ? 0 : 1 + step % 2];
        begin_two_branches();
        set<<<BLOCKS, THREADS, 0, first>>>(x[0], 1, step);    // earlier
        set<<<BLOCKS, THREADS, 0, second>>>(target, 1, step); // streams-unordered
        cudaGraph_t graph = end_two_branches();
        cudaGraphExecUpdateResultInfo outcome = {};
        if (step == 0) {
            cudaGraphInstantiate(&executable, graph, 0);
        } else {
            cudaGraphExecUpdate(executable, graph, &outcome);
        }
        cudaGraphDestroy(graph);
        cudaGraphLaunch(executable, first);
    }
}

SCENARIO(new_arguments_make_nodes_meet) {
    double *x[3] = {device_array(), device_array(), device_array()};
    double *source = x[2];
    double *target = x[1];
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaGraphNode_t fill = NULL;
    cudaGraphNode_t reader = NULL;
    const cudaMemsetParams zeros = {x[0], 0, 0, 4, BYTES / 4, 1};
    void *arguments[] = {&target, &source};
    const cudaKernelNodeParams kernel = {(void *)copy, BLOCKS, THREADS, 0, arguments};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &zeros);    // earlier
    cudaGraphAddKernelNode(&reader, graph, NULL, 0, &kernel); // streams-unordered
    cudaGraphInstantiate(&executable, graph, 0);
    for (int step = 1; step <= 1000; step++) {
        target = x[1 + step % 2];
        source = x[faulty && step == 1000 ? 0 : 2 - step % 2];
        cudaGraphExecKernelNodeSetParams(executable, reader, &kernel);
        cudaGraphLaunch(executable, first);
    }
}
