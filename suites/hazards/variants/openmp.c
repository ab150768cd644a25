#include "suites/hazards/variants/openmp.h"

#include <mpi.h>
#include <stdlib.h>

void *streams[2];
void *blas[2];

double *unset(int count) {
    double *array = calloc(count, sizeof *array);
#pragma omp target enter data map(alloc : array[0 : count])
    return array;
}

double *ones(int count) {
    double *array = unset(count);
#pragma omp target
    for (int i = 0; i < count; i++) {
        array[i] = 1;
    }
    return array;
}

double *on_device(double *mapped) {
    double *address = NULL;
#pragma omp target data use_device_ptr(mapped)
    address = mapped;
    return address;
}

int plan_on(void *stream, int size, int type) {
    int plan = 0;
    cufftPlan1d(&plan, size, type, 1);
    cufftSetStream(plan, stream);
    return plan;
}

void *blas_on(void *stream) {
    void *handle = NULL;
    cublasCreate_v2(&handle);
    cublasSetStream_v2(handle, stream);
    return handle;
}

void copy(void *handle, int count, double *x, double *y) {
    cublasDcopy_v2(handle, count, on_device(x), 1, on_device(y), 1);
}

int main(int argc, char **argv) {
    const scenario *chosen = choose_scenario(argc, argv);
    MPI_Init(&argc, &argv);
    ones(1); // OpenMP sets the device up
    for (int i = 0; i < 2; i++) {
        cudaStreamCreateWithFlags(&streams[i], NON_BLOCKING);
        blas[i] = blas_on(streams[i]);
    }
    chosen->run();
    cudaDeviceSynchronize();
    MPI_Finalize();
    return 0;
}
