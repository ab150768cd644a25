// What a cuFFT plan reads and writes.
#ifndef CK_SOURCES_LIBRARIES_FFT_PLAN_H
#define CK_SOURCES_LIBRARIES_FFT_PLAN_H

#include "checker/engine/span.h"

typedef enum {
    CK_COMPLEX_TO_COMPLEX,
    CK_REAL_TO_COMPLEX,
    CK_COMPLEX_TO_REAL,
} ck_fft_kind;

// In elements, as cufftPlanMany takes it.
typedef struct {
    int64_t storage[3];
    int64_t stride;
    int64_t distance;
} ck_fft_layout;

// Sizes are padded with leading ones, to three dimensions.
typedef struct {
    ck_fft_kind kind;
    int real_bytes;
    int64_t size[3];
    int64_t batch;
    bool advanced; // the layouts were given
    ck_fft_layout input;
    ck_fft_layout output;
} ck_fft_shape;

// One side of a transform. The strides are in bytes, and the last is from one transform to the
// next.
typedef struct {
    int64_t start;
    int element;
    int64_t count[4];
    int64_t stride[4];
} ck_fft_array;

ck_fft_array ck_fft_array_of(const ck_fft_shape *shape, bool output, int64_t start, bool in_place);
ck_span ck_fft_span(const ck_fft_array *array);

// Whether the input of a C2R transform is far from Hermitian. `copy` holds its bytes.
bool ck_fft_breaks_symmetry(const ck_fft_shape *shape, const ck_fft_array *array, const char *copy);

#endif
