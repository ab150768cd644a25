// Correct programs in which kernels keep order through flags in memory. Each wait is bounded.
#include "suites/hazards/variants/cuda/helpers.h"

static __global__ void publish(double *x, volatile int *flags) {
    x[blockIdx.x * blockDim.x + threadIdx.x] = 7;
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) {
        flags[blockIdx.x] = 1;
    }
}

static __global__ void subscribe(double *to, const double *from, const volatile int *flag) {
    for (int i = 0; i < 5000000 && *flag == 0; i++) {
        __nanosleep(1000);
    }
    __threadfence_system();
    to[threadIdx.x] = from[threadIdx.x];
}

static void print_first(const double *x) {
    double value = 0;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, x, sizeof value, cudaMemcpyDefault);
    printf("%g\n", value);
}

template <typename T> static T *pinned_array() {
    T *array = NULL;
    cudaMallocHost(&array, BYTES);
    memset(array, 0, BYTES);
    return array;
}

SCENARIO(kernel_waits_for_the_flag_of_another) {
    double *x = device_array();
    double *y = device_array();
    int *flag = (int *)device_array();
    publish<<<1, THREADS, 0, first>>>(x, flag);
    subscribe<<<1, THREADS, 0, second>>>(y, x, flag);
    print_first(y);
}

SCENARIO(host_polls_the_flags_of_a_kernel) {
    const int blocks = 4;
    double *results = pinned_array<double>();
    volatile int *flags = pinned_array<int>();
    publish<<<blocks, THREADS, 0, first>>>(results, flags);
    for (int block = 0; block < blocks; block++) {
        for (long i = 0; i < 10000000000 && flags[block] == 0; i++) {
        }
        __sync_synchronize();
        printf("%g\n", results[block * THREADS]);
    }
}

SCENARIO(kernel_waits_for_the_input_of_the_host) {
    double *input = pinned_array<double>();
    volatile int *flag = pinned_array<int>();
    double *y = device_array();
    subscribe<<<1, THREADS, 0, first>>>(y, input, flag);
    input[0] = 7;
    __sync_synchronize();
    *flag = 1;
    print_first(y);
}
