// Stands in for cuBLAS and cuFFT where there is no GPU. It computes little: the checker goes by the
// order of calls.
#include "checker/tests/mock/driver.h"
#include "suites/hazards/variants/api.h"

#include <stdlib.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

enum {
    BLAS_INVALID_VALUE = 7,
    BLAS_NOT_SUPPORTED = 15,
    LONGEST_WITHOUT_WORK_AREA = 4096,
};

typedef struct {
    void *stream;
    void *workspace;
    int pointer_mode;
    int size; // of a plan
} state;

static state plans[64];
static int plan_count;

int cufftCreate(int *plan) {
    *plan = ++plan_count;
    return 0;
}

int cufftMakePlan1d(int plan, int size, int type, int batch, size_t *work_bytes) {
    plans[plan].size = size;
    return 0;
}

int cufftPlan1d(int *plan, int size, int type, int batch) {
    cufftCreate(plan);
    return cufftMakePlan1d(*plan, size, type, batch, NULL);
}

int cufftXtSetJITCallback(int plan, const char *name, const void *code, size_t bytes, int type,
                          void **information) {
    return 0;
}

int cufftGetSize(int plan, size_t *bytes) {
    *bytes = plans[plan].size > LONGEST_WITHOUT_WORK_AREA ? plans[plan].size : 0;
    return 0;
}

int cufftSetStream(int plan, void *stream) {
    plans[plan].stream = stream;
    return 0;
}

int cufftExecZ2Z(int plan, void *input, void *output, int direction) {
    mock_launch(plans[plan].stream, input, output);
    return 0;
}

int cufftExecZ2D(int plan, void *input, void *output) {
    return cufftExecZ2Z(plan, input, output, 0);
}

int cublasCreate_v2(void **handle) {
    *handle = calloc(1, sizeof(state));
    return 0;
}

int cublasSetStream_v2(void *handle, void *stream) {
    ((state *)handle)->stream = stream;
    return 0;
}

int cublasGetStream_v2(void *handle, void **stream) {
    *stream = ((state *)handle)->stream;
    return 0;
}

int cublasSetPointerMode_v2(void *handle, int mode) {
    ((state *)handle)->pointer_mode = mode;
    return 0;
}

int cublasGetPointerMode_v2(void *handle, int *mode) {
    *mode = ((state *)handle)->pointer_mode;
    return 0;
}

int cublasSetWorkspace_v2(void *handle, void *workspace, size_t bytes) {
    ((state *)handle)->workspace = workspace;
    return 0;
}

int cublasDnrm2_v2(void *handle, int n, const double *x, int step, double *norm) {
    mock_launch(((state *)handle)->stream, x, ((state *)handle)->workspace);
    return 0;
}

int cublasDtpmv_v2(void *handle, int triangle, int transpose, int unit, int n, const double *packed,
                   double *x, int step) {
    mock_launch(((state *)handle)->stream, packed, x);
    return 0;
}

int cublasDtrmv_v2(void *handle, int triangle, int transpose, int unit, int n, const double *a,
                   int leading, double *x, int step) {
    return cublasDtpmv_v2(handle, triangle, transpose, unit, n, a, x, step);
}

int cublasDtbmv_v2(void *handle, int triangle, int transpose, int unit, int n, int diagonals,
                   const double *a, int leading, double *x, int step) {
    return cublasDtpmv_v2(handle, triangle, transpose, unit, n, a, x, step);
}

int cublasDsyrk_v2(void *handle, int triangle, int transpose, int n, int k, const double *alpha,
                   const double *a, int a_leading, const double *beta, double *c, int c_leading) {
    mock_launch(((state *)handle)->stream, a, c);
    return 0;
}

int cublasDrotm_v2(void *handle, int n, double *x, int x_step, double *y, int y_step,
                   const double *rotation) {
    mock_launch(((state *)handle)->stream, x, NULL);
    return 0;
}

int cublasGemmEx(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                 const void *alpha, const void *a, int a_type, int a_leading, const void *b,
                 int b_type, int b_leading, const void *beta, void *c, int c_type, int c_leading,
                 int precision, int algorithm) {
    if (a_type != b_type) {
        return BLAS_NOT_SUPPORTED;
    }
    mock_launch(((state *)handle)->stream, a, c);
    return 0;
}

// It finds a matrix singular if that starts with 0.
int cublasDgetrfBatched(void *handle, int n, double *const *matrices, int leading, int *pivots,
                        int *statuses, int count) {
    mock_launch(((state *)handle)->stream, matrices, statuses);
    for (int i = 0; i < count; i++) {
        statuses[i] = matrices[i][0] == 0;
    }
    return 0;
}

int cublasDcopy_v2(void *handle, int n, const double *x, int x_step, double *y, int y_step) {
    mock_launch(((state *)handle)->stream, x, y);
    for (ptrdiff_t i = 0; i < n; i++) {
        y[i * y_step] = x[i * x_step];
    }
    return 0;
}

int cublasDgemm_v2(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                   const double *alpha, const double *a, int a_leading, const double *b,
                   int b_leading, const double *beta, double *c, int c_leading) {
    if (c_leading < m) {
        return BLAS_INVALID_VALUE;
    }
    mock_launch(((state *)handle)->stream, a, c);
    return 0;
}

int cublasInit(void) {
    return 0;
}

double cublasDdot(int n, const double *x, int x_step, const double *y, int y_step) {
    double sum = 0;
    for (ptrdiff_t i = 0; i < n; i++) {
        sum += x[i * x_step] * y[i * y_step];
    }
    return sum;
}

void cublasDscal(int n, double factor, double *x, int step) {
    for (ptrdiff_t i = 0; i < n; i++) {
        x[i * step] *= factor;
    }
}

// The real library has these beside the legacy routines.
int cublasDdot_v2(void) __attribute__((alias("cublasInit")));
int cublasDscal_v2(void) __attribute__((alias("cublasInit")));

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
