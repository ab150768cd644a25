// What the scenarios in CUDA C++ share.
#ifndef SD_VARIANTS_CUDA_HELPERS_H
#define SD_VARIANTS_CUDA_HELPERS_H

extern "C" {
#include "suites/hazards/variants/scenario.h"
}

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdio.h>

enum {
    N = 1 << 17, // several of the probe's pages
    BYTES = N * sizeof(double),
    THREADS = 256,
    BLOCKS = N / THREADS,
};

// Neither follows the default stream.
extern cudaStream_t first;
extern cudaStream_t second;

// The faulty form's stream, where the repaired form's is `first`.
inline cudaStream_t other() {
    return faulty ? second : first;
}

// Filled with zeros, and waited for.
double *device_array(size_t bytes = BYTES);

cublasHandle_t blas_on(cudaStream_t stream);

static __global__ void set(double *x, int step, double value) {
    x[(blockIdx.x * blockDim.x + threadIdx.x) * step] = value;
}

static __global__ void copy(double *to, const double *from) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

#endif
