#include "checker/sources/libraries/fft_plan.h"

#include "checker/ledger/ledger.h"

#include <complex.h>
#include <math.h>

ck_fft_array ck_fft_array_of(const ck_fft_shape *shape, bool output, int64_t start, bool in_place) {
    const bool real = shape->kind == (output ? CK_COMPLEX_TO_REAL : CK_REAL_TO_COMPLEX);
    const bool halved = !real && shape->kind != CK_COMPLEX_TO_COMPLEX;
    const int64_t *size = shape->size;
    const int64_t half = size[2] / 2 + 1;
    const int64_t row = halved ? half : size[2];

    ck_fft_layout layout = output ? shape->output : shape->input;
    if (!shape->advanced) {
        const int64_t stored = real && in_place ? 2 * half : row;
        layout = (ck_fft_layout){{size[0], size[1], stored}, 1, size[0] * size[1] * stored};
    }
    const int element = real ? shape->real_bytes : 2 * shape->real_bytes;
    const int64_t step = element * layout.stride;
    return (ck_fft_array){
        .start = start,
        .element = element,
        .count = {row, size[1], size[0], shape->batch},
        .stride = {step, step * layout.storage[2], step * layout.storage[2] * layout.storage[1],
                   element * layout.distance},
    };
}

// Interleaved transforms come out as one run if the batch is taken first.
ck_span ck_fft_span(const ck_fft_array *array) {
    const int first = array->stride[3] < array->stride[0] ? 3 : 0;
    ck_span span = ck_span_of(array->start, array->element);
    for (int i = 0; i < 4; i++) {
        const int axis = (first + i) % 4;
        span = ck_span_repeat(span, array->count[axis], array->stride[axis]);
    }
    return span;
}

static double complex value_at(const ck_fft_array *array, const char *transform, int64_t line,
                               int64_t mode) {
    const char *place = transform + mode * array->stride[0] +
                        line % array->count[1] * array->stride[1] +
                        line / array->count[1] * array->stride[2];
    return array->element == sizeof(float complex) ? *(const float complex *)place
                                                   : *(const double complex *)place;
}

// Only mode 0 of the last axis, and its middle one if that has an even length, are stored together
// with their opposites.
static bool breaks_symmetry(const ck_fft_shape *shape, const ck_fft_array *array,
                            const char *transform) {
    const int64_t *size = shape->size;
    double largest = 0;
    double asymmetry = 0;
    for (int64_t line = 0; line < size[0] * size[1]; line++) {
        const int64_t opposite =
            (size[0] - line / size[1]) % size[0] * size[1] + (size[1] - line % size[1]) % size[1];
        for (int64_t mode = 0; mode < array->count[0]; mode++) {
            const double complex value = value_at(array, transform, line, mode);
            largest = fmax(largest, fmax(fabs(creal(value)), fabs(cimag(value))));
            if (mode == 0 || 2 * mode == size[2]) {
                const double complex mirrored = conj(value_at(array, transform, opposite, mode));
                asymmetry = fmax(asymmetry, cabs(value - mirrored));
            }
        }
    }
    const int digits = shape->real_bytes == 4 ? CK_SYMMETRIC_DIGITS_OF_FLOATS : CK_SYMMETRIC_DIGITS;
    return asymmetry > largest * pow(10, -digits);
}

bool ck_fft_breaks_symmetry(const ck_fft_shape *shape, const ck_fft_array *array,
                            const char *copy) {
    for (int64_t i = 0; i < shape->batch; i++) {
        if (breaks_symmetry(shape, array, copy + i * array->stride[3])) {
            return true;
        }
    }
    return false;
}
