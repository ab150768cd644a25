// Views of column-major matrices in device buffers.
#ifndef SD_INTEROP_MATRIX_H
#define SD_INTEROP_MATRIX_H

#include <stddef.h>

// The libraries' complex layout. Kernels spell their arithmetic out, because `double _Complex`
// products have hung on sm_80 (llvm-project#57064).
typedef struct {
    _Alignas(16) double re;
    double im;
} sd_complex;

// The value is the number of doubles in an element.
typedef enum {
    SD_REAL = 1,
    SD_COMPLEX = 2,
} sd_scalar;

typedef enum {
    SD_PLAIN,
    SD_ADJOINT, // the conjugate transpose
} sd_operation;

typedef struct {
    double *data;
    sd_scalar scalar;
    int rows;
    int columns;
    int leading; // elements from one column to the next
} sd_matrix;

// A matrix whose columns follow one another without gaps.
static inline sd_matrix sd_matrix_packed(double *data, sd_scalar scalar, int rows, int columns) {
    return (sd_matrix){data, scalar, rows, columns, rows};
}

// Doubles from one column to the next.
static inline size_t sd_matrix_pitch(sd_matrix matrix) {
    return (size_t)matrix.leading * matrix.scalar;
}

// Doubles in a packed matrix.
static inline size_t sd_matrix_doubles(sd_matrix matrix) {
    return sd_matrix_pitch(matrix) * matrix.columns;
}

static inline sd_matrix sd_matrix_columns(sd_matrix matrix, int first, int count) {
    matrix.data += first * sd_matrix_pitch(matrix);
    matrix.columns = count;
    return matrix;
}

static inline sd_matrix sd_matrix_rows(sd_matrix matrix, int first, int count) {
    matrix.data += (size_t)first * matrix.scalar;
    matrix.rows = count;
    return matrix;
}

#endif
