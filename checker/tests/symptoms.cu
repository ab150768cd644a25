// CUDA programs that crash, hang, make a NaN, give another answer or waste their transfers. The
// line that must be named ends with the comment "here".
#include "suites/hazards/variants/cuda/helpers.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <vector>

enum {
    ODD_ONE = 777,
    STEPS = 10,
};

static __device__ int own() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static int many_steps() {
    return getenv("MANY_STEPS") != NULL ? 100000 : 5000;
}

template <typename Number> static void finish(const Number *array) {
    Number value = 0;
    const cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpy(&value, array + ODD_ONE, sizeof value, cudaMemcpyDefault);
    printf("%a\n", (double)value);
    if (status != cudaSuccess) {
        exit(1);
    }
}

static __global__ void store_far(double *x, size_t stride) {
    x[own() + (own() == ODD_ONE) * stride] = 1; // here
}

SCENARIO(kernel_strays) {
    double *x = device_array();
    store_far<<<BLOCKS, THREADS, 0, first>>>(x, faulty ? 1ULL << 34 : 0);
    for (int step = 0; step < STEPS; step++) {
        set<<<BLOCKS, THREADS, 0, first>>>(x, 1, step);
    }
    finish(x);
}

static __global__ void store_far_in_step(double *x, int step, int bad_step) {
    x[own() + (own() == ODD_ONE && step == bad_step) * (1ULL << 34)] = step; // here
}

SCENARIO(kernel_strays_late) {
    double *x = device_array();
    double *y = device_array();
    for (int step = 0; step < 700; step++) {
        copy<<<BLOCKS, THREADS, 0, first>>>(y, x);
        store_far_in_step<<<BLOCKS, THREADS, 0, first>>>(x, step, faulty ? 600 : -1);
        set<<<BLOCKS, THREADS, 0, first>>>(y, 1, 2);
    }
    finish(x);
}

static __global__ void load_from(double *x, const double *source) {
    x[own()] = source[own()]; // here
}

SCENARIO(kernel_reads_freed_memory) {
    double *x = device_array();
    double *old = device_array(64 << 20);
    if (faulty) {
        cudaFree(old);
    }
    load_from<<<BLOCKS, THREADS, 0, first>>>(x, old);
    finish(x);
}

static __global__ void store_pairs(double *x) {
    ((double2 *)x)[own()] = make_double2(1, 2); // here
}

SCENARIO(kernel_is_misaligned) {
    double *x = device_array(2 * BYTES + 16);
    store_pairs<<<BLOCKS, THREADS, 0, first>>>(x + faulty);
    finish(x);
}

static __global__ void insist(const double *x, double value) {
    assert(own() != ODD_ONE || x[own()] == value); // here
}

SCENARIO(kernel_asserts) {
    double *x = device_array();
    insist<<<BLOCKS, THREADS, 0, first>>>(x, faulty);
    finish(x);
}

// The wait is bounded, at about 15 s, to spare the machine.
static __global__ void wait_for_flag(const volatile double *flag, double *x) {
    const long long start = clock64();
    while (threadIdx.x < 32 && *flag == 0 && clock64() - start < 30000000000) { // here
    }
    __syncthreads();
    x[threadIdx.x] = 1;
}

SCENARIO(kernel_waits_for_a_flag) {
    double *flag = device_array();
    double *x = device_array();
    set<<<1, 1, 0, first>>>(flag, 1, !faulty);
    wait_for_flag<<<1, 1024, 0, first>>>(flag, x);
    finish(x);
}

static __global__ void weigh(float *x, int step, int bad_step) {
    const float gap = abs(step - bad_step) + abs(own() - ODD_ONE) - 0.5F;
    const float root = sqrtf(gap); // here
    x[own()] = 2 * root + 1;
}

static __global__ void add_neighbours(float *y, const float *x) {
    y[own()] = x[own()] + x[(own() + 1) % N];
}

static void step_towards_nan(int steps, int bad_step) {
    float *x = (float *)device_array();
    float *y = (float *)device_array();
    for (int step = 1; step <= steps; step++) {
        weigh<<<BLOCKS, THREADS, 0, first>>>(x, step, faulty ? bad_step : -1);
        add_neighbours<<<BLOCKS, THREADS, 0, first>>>(y, x);
    }
    finish(y);
}

SCENARIO(root_fails_at_once) {
    step_towards_nan(1, 1);
}

SCENARIO(root_fails_late) {
    step_towards_nan(many_steps() + STEPS, many_steps());
}

static __global__ void count_down(float *x) {
    x[own()] -= own() == ODD_ONE;
}

static __global__ void take_root(float *y, const float *x, float start) {
    y[own()] = sqrtf(start + x[own()]); // here
}

SCENARIO(root_fails_late_in_a_graph) {
    float *x = (float *)device_array();
    float *y = (float *)device_array();
    float *z = (float *)device_array();
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    count_down<<<BLOCKS, THREADS, 0, first>>>(x);
    take_root<<<BLOCKS, THREADS, 0, first>>>(y, x, faulty ? 500 : 1000);
    add_neighbours<<<BLOCKS, THREADS, 0, first>>>(z, y);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    for (int step = 0; step < 500 + STEPS; step++) {
        cudaGraphLaunch(executable, first);
    }
    finish(z);
}

SCENARIO(library_makes_nan) {
    double *x = device_array();
    double *y = device_array();
    const double minus_one = -1;
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, faulty ? INFINITY : 1);
    copy<<<BLOCKS, THREADS, 0, first>>>(y, x);
    cublasDaxpy(blas_on(first), N, &minus_one, x, 1, y, 1); // here
    finish(y);
}

static __global__ void find_least(int *places, double *least, const double *x) {
    __shared__ double values[THREADS];
    __shared__ int indices[THREADS];
    values[threadIdx.x] = 2 * x[own()] + 1;
    indices[threadIdx.x] = x[own()] < 0 ? own() : INT_MAX;
    __syncthreads();
    least[own()] = values[THREADS - 1 - threadIdx.x];
    places[own()] = own() % 2 ? indices[THREADS - 1 - threadIdx.x] : -1;
}

SCENARIO(kernel_stores_integers) {
    int *places = (int *)device_array();
    double *least = device_array();
    double *x = device_array();
    for (int step = 0; step < 500; step++) {
        find_least<<<BLOCKS, THREADS, 0, first>>>(places, least, x);
    }
    finish(places);
}

static __global__ void add_terms(double *sums, bool in_any_order) {
    const double term = 1.0 / (1 + own() * 7919 % 10007);
    if (in_any_order) {
        atomicAdd(&sums[ODD_ONE + own() % 8], term); // here
    } else {
        sums[own()] += term;
    }
}

static void queue_sum(double *sums, double *result) {
    set<<<BLOCKS, THREADS, 0, first>>>(sums, 1, 0);
    add_terms<<<BLOCKS, THREADS, 0, first>>>(sums, faulty);
    copy<<<BLOCKS, THREADS, 0, first>>>(result, sums);
}

SCENARIO(atomics_add_in_any_order) {
    double *result = device_array();
    queue_sum(device_array(), result);
    finish(result);
}

SCENARIO(atomics_add_in_a_graph) {
    double *sums = device_array();
    double *result = device_array();
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    queue_sum(sums, result);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, first);
    finish(result);
}

SCENARIO(constants_are_copied_in_a_loop) {
    const std::vector<double> constants(N, 3);
    double *x = device_array();
    double *y = device_array();
    for (int step = 0; step < STEPS; step++) {
        if (faulty || step == 0) {
            cudaMemcpyAsync(x, constants.data(), BYTES, cudaMemcpyDefault, first); // here
        }
        copy<<<BLOCKS, THREADS, 0, first>>>(y, x);
    }
    finish(y);
}
