// Stands in for CUDA's libraries where there is no GPU. It queues nothing and computes little:
// the checker goes by the order of calls.
#include "checker/tests/api.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

enum {
    INVALID_VALUE = 1,
    BLAS_INVALID_VALUE = 7,
    LONGEST_WITHOUT_WORK_AREA = 4096,
};

static int plan_sizes[64];
static int plan_count;

static int make_object(void **object, unsigned flags) {
    unsigned *made = malloc(sizeof *made);
    *made = flags;
    *object = made;
    return 0;
}

int cuStreamGetFlags(void *stream, unsigned *flags) {
    *flags = *(unsigned *)stream;
    return 0;
}

int cuPointerGetAttribute(void *value, int attribute, void *pointer) {
    return INVALID_VALUE;
}

#define SUCCEEDS(declaration)                                                                      \
    int declaration {                                                                              \
        return 0;                                                                                  \
    }

SUCCEEDS(cuStreamQuery(void *stream))
SUCCEEDS(cudaStreamSynchronize(void *stream))
SUCCEEDS(cudaStreamQuery(void *stream))
SUCCEEDS(cudaDeviceSynchronize(void))
SUCCEEDS(cudaEventRecord(void *event, void *stream))
SUCCEEDS(cudaEventSynchronize(void *event))
SUCCEEDS(cudaStreamWaitEvent(void *stream, void *event, unsigned flags))
SUCCEEDS(cufftSetStream(int plan, void *stream))
SUCCEEDS(cufftExecZ2Z(int plan, void *input, void *output, int direction))
SUCCEEDS(cufftExecZ2D(int plan, void *input, void *output))
SUCCEEDS(cublasSetStream_v2(void *handle, void *stream))
SUCCEEDS(cublasDnrm2_v2(void *handle, int n, const double *x, int step, double *norm))
SUCCEEDS(cublasDtpmv_v2(void *handle, int triangle, int transpose, int unit, int n,
                        const double *packed, double *x, int step))

int cudaStreamCreateWithFlags(void **stream, unsigned flags) {
    return make_object(stream, flags);
}

int cudaEventCreate(void **event) {
    return make_object(event, 0);
}

int cublasCreate_v2(void **handle) {
    return make_object(handle, 0);
}

int cudaMemcpy(void *target, const void *source, size_t bytes, int direction) {
    memcpy(target, source, bytes);
    return 0;
}

int cufftPlan1d(int *plan, int size, int type, int batch) {
    *plan = ++plan_count;
    plan_sizes[*plan] = size;
    return 0;
}

int cufftGetSize(int plan, size_t *bytes) {
    *bytes = plan_sizes[plan] > LONGEST_WITHOUT_WORK_AREA ? plan_sizes[plan] : 0;
    return 0;
}

int cublasDcopy_v2(void *handle, int n, const double *x, int x_step, double *y, int y_step) {
    for (ptrdiff_t i = 0; i < n; i++) {
        y[i * y_step] = x[i * x_step];
    }
    return 0;
}

int cublasDgemm_v2(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                   const double *alpha, const double *a, int a_leading, const double *b,
                   int b_leading, const double *beta, double *c, int c_leading) {
    return c_leading < m ? BLAS_INVALID_VALUE : 0;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
