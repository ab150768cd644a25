// cuBLAS and cuSOLVER handles on stream 0, which last for the whole run.
#ifndef CASE_HANDLES_H
#define CASE_HANDLES_H

#include "suites/harness/streams.h"

#include <cublas_v2.h>
#include <cusolverDn.h>

static inline cublasHandle_t case_blas(void) {
    static cublasHandle_t handle;
    if (handle == NULL) {
        CHECK(cublasCreate(&handle));
        CHECK(cublasSetStream(handle, case_stream(0)));
    }
    return handle;
}

static inline cusolverDnHandle_t case_solver(void) {
    static cusolverDnHandle_t handle;
    if (handle == NULL) {
        CHECK(cusolverDnCreate(&handle));
        CHECK(cusolverDnSetStream(handle, case_stream(0)));
    }
    return handle;
}

// A mapped array full of NaN, and a mapped devInfo that holds no valid status.
static inline double *case_scratch(size_t count) {
    return case_produce(case_nans(count + 1));
}

static inline int *case_info(void) {
    return case_produce(case_as_floats(case_nans(1), 1));
}

static inline int case_read_info(const int *info) {
    return *(const int *)case_consume(info);
}

#endif
