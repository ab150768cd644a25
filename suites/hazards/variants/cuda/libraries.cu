// The batched, Ex, 64-bit and generic routines.
#include "suites/hazards/variants/cuda/helpers.h"

#include <cusolverDn.h>

enum {
    SIDE = 64,
    MATRIX = SIDE * SIDE,
};

static const double one = 1;

static double **table_of(double *one_matrix, double *another) {
    double *const pointers[] = {one_matrix, another};
    double **table = (double **)device_array(sizeof pointers);
    cudaMemcpy(table, pointers, sizeof pointers, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    return table;
}

SCENARIO(kernel_meets_one_matrix_of_a_batch) {
    double *a = device_array();
    double *c = device_array();
    double **in = table_of(a, a);
    double **out = table_of(c, c + 2 * MATRIX);
    const cublasOperation_t n = CUBLAS_OP_N;
    cublasDgemmBatched(blas_on(first), n, n, SIDE, SIDE, SIDE, &one, in, SIDE, in, SIDE, // earlier
                       &one, out, SIDE, 2);
    set<<<1, THREADS, 0, second>>>(c + (faulty ? 2 : 1) * MATRIX, 1, 1); // streams-unordered
}

SCENARIO(element_size_comes_from_a_type) {
    float *x = (float *)device_array();
    const float factor = 2;
    const cudaDataType type = CUDA_R_32F;
    cublasScalEx_64(blas_on(first), N, &factor, type, x, type, 1, type); // earlier
    cudaMemsetAsync(x + N - faulty, 0, 4, second);                       // streams-unordered
}

static cusolverDnHandle_t solver_on(cudaStream_t stream) {
    cusolverDnHandle_t handle = NULL;
    cusolverDnCreate(&handle);
    cusolverDnSetStream(handle, stream);
    return handle;
}

static double *identity() {
    double *matrix = device_array();
    set<<<1, SIDE>>>(matrix, SIDE + 1, 1);
    cudaDeviceSynchronize();
    return matrix;
}

SCENARIO(factorisations_share_a_workspace) {
    cusolverDnHandle_t solvers[] = {solver_on(first), solver_on(second)};
    double *a[] = {identity(), identity()};
    int *info = (int *)device_array();
    double *work[] = {device_array(8 * BYTES), device_array(8 * BYTES)};
    cusolverDnDgetrf(solvers[0], SIDE, SIDE, a[0], SIDE, work[0], NULL, info); // earlier
    cusolverDnDgetrf(solvers[1], SIDE, SIDE, a[1], SIDE, work[!faulty], NULL,  // shared-work-area
                     info + 1);
}

SCENARIO(kernel_reads_a_generic_factor_early) {
    cusolverDnHandle_t solver = solver_on(first);
    double *a = identity();
    double *y = device_array();
    int *info = (int *)device_array();
    void *work = device_array(8 * BYTES);
    static char host_work[BYTES];
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    cusolverDnXpotrf(solver, NULL, lower, SIDE, CUDA_R_64F, a, SIDE, CUDA_R_64F, work, // earlier
                     8 * BYTES, host_work, sizeof host_work, info);
    copy<<<1, SIDE, 0, other()>>>(y, a); // streams-unordered
}

SCENARIO(failing_info_is_never_read) {
    double *a = device_array();
    int *info = (int *)device_array();
    double *work = device_array();
    const cublasFillMode_t upper = CUBLAS_FILL_MODE_UPPER;
    cusolverDnDpotrf(solver_on(first), upper, SIDE, a, SIDE, work, N, info); // info-unread
    int minor = 0;
    if (!faulty) {
        cudaMemcpyAsync(&minor, info, sizeof minor, cudaMemcpyDefault, first);
    }
}
