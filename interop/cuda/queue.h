// A CUDA stream with library handles of its own. cuBLAS repeats its bits only where streams don't
// share a handle.
#ifndef SD_INTEROP_CUDA_QUEUE_H
#define SD_INTEROP_CUDA_QUEUE_H

#include "interop/backend.h"
#include "interop/stream.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <omp.h>

struct sd_queue {
    omp_interop_t interop;
    bool from_interop;
    cudaStream_t stream;

    // Made on first use, which spares programs that don't need them the libraries' start-up.
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    int *solver_status;
    double *solver_work;
    size_t solver_work_doubles;
};

// Points this thread's CUDA runtime calls at the GPU that OpenMP's default device stands for.
// Returns CUDA's number for it.
int sd_cuda_follow_default_device(void);

#endif
