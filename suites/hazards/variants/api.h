// The few routines of CUDA that the scenarios call. With these declarations they build against the
// real libraries, and against mock/ on a machine that has none.
#ifndef SD_VARIANTS_API_H
#define SD_VARIANTS_API_H

#include <stddef.h>

enum {
    NON_BLOCKING = 1,
    Z2Z = 0x69,
    Z2D = 0x6c,
    FORWARD = -1,
    TO_DEVICE = 1,
    TO_HOST = 2,
    WITHIN_DEVICE = 3,
    SCALARS_ON_DEVICE = 1,
    LOWER = 0,
    UPPER = 1,
    REAL_32 = 0,
    REAL_64 = 1,
    COMPUTE_64 = 70,
    DEFAULT_ALGORITHM = -1,
};

int cudaStreamCreateWithFlags(void **stream, unsigned flags);
int cudaStreamSynchronize(void *stream);
int cudaStreamQuery(void *stream);
int cudaDeviceSynchronize(void);
int cudaEventCreate(void **event);
int cudaEventRecord(void *event, void *stream);
int cudaStreamWaitEvent(void *stream, void *event, unsigned flags);
int cudaLaunchHostFunc(void *stream, void (*function)(void *), void *argument);
int cudaMallocHost(void **memory, size_t bytes);
int cudaMemcpyAsync(void *target, const void *source, size_t bytes, int direction, void *stream);
int cudaMemcpy(void *target, const void *source, size_t bytes, int direction);

int cufftPlan1d(int *plan, int size, int type, int batch);
int cufftCreate(int *plan);
int cufftMakePlan1d(int plan, int size, int type, int batch, size_t *work_bytes);
int cufftSetStream(int plan, void *stream);
int cufftExecZ2Z(int plan, void *input, void *output, int direction);
int cufftExecZ2D(int plan, void *input, void *output);

int cublasCreate_v2(void **handle);
int cublasSetStream_v2(void *handle, void *stream);
int cublasSetPointerMode_v2(void *handle, int mode);
int cublasSetWorkspace_v2(void *handle, void *workspace, size_t bytes);
int cublasDcopy_v2(void *handle, int n, const double *x, int x_step, double *y, int y_step);
int cublasDnrm2_v2(void *handle, int n, const double *x, int step, double *norm);
int cublasDgemm_v2(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                   const double *alpha, const double *a, int a_leading, const double *b,
                   int b_leading, const double *beta, double *c, int c_leading);
int cublasDrotm_v2(void *handle, int n, double *x, int x_step, double *y, int y_step,
                   const double *rotation);
int cublasDtrmv_v2(void *handle, int triangle, int transpose, int unit, int n, const double *a,
                   int leading, double *x, int step);
int cublasDtbmv_v2(void *handle, int triangle, int transpose, int unit, int n, int diagonals,
                   const double *a, int leading, double *x, int step);
int cublasDtpmv_v2(void *handle, int triangle, int transpose, int unit, int n, const double *packed,
                   double *x, int step);
int cublasDsyrk_v2(void *handle, int triangle, int transpose, int n, int k, const double *alpha,
                   const double *a, int a_leading, const double *beta, double *c, int c_leading);
int cublasGemmEx(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                 const void *alpha, const void *a, int a_type, int a_leading, const void *b,
                 int b_type, int b_leading, const void *beta, void *c, int c_type, int c_leading,
                 int precision, int algorithm);
int cublasDgetrfBatched(void *handle, int n, double *const *matrices, int leading, int *pivots,
                        int *statuses, int count);

// The legacy interface.
int cublasInit(void);
double cublasDdot(int n, const double *x, int x_step, const double *y, int y_step);
void cublasDscal(int n, double factor, double *x, int step);

#ifdef WITH_MOCK
int cufftXtSetJITCallback(int plan, const char *name, const void *code, size_t bytes, int type,
                          void **information);
#endif

#endif
