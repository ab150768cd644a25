// A GPU's address goes to MPI. One that is not GPU-aware crashes on it.
#include "suites/hazards/variants/openmp.h"

#include <mpi.h>
#include <stdio.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

SCENARIO(device_address_is_sent) {
    double *x = ones(N);
    double inbox[N];
#pragma omp target update from(x[0 : N])
    const double *outbox = faulty ? on_device(x) : x;
    MPI_Allreduce(outbox, inbox, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF); // device-pointer
}

SCENARIO(print_gpu_awareness) {
    int is_aware = 0;
#if defined(MPIX_GPU_SUPPORT_CUDA)
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_aware);
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
    is_aware = MPIX_Query_cuda_support();
#endif
    printf("%d\n", is_aware);
}
