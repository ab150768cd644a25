// GEMM, the dot product and the dense solvers on seeded sizes, against plain loops.
#include "interop/blas.h"
#include "interop/cholesky.h"
#include "interop/eigen.h"
#include "interop/platform.h"
#include "offload/ranks.h"
#include "offload/testing.h"

#include <complex.h>

// Elements are at most 1, and no sum has more than 40 terms.
static const double tolerance = 1e-12;

// A view into a larger matrix, so that the leading dimension matters.
static sd_matrix random_matrix(uint64_t key, sd_scalar scalar, int rows, int columns) {
    double *data = random_buffer(key, (size_t)(rows + 2) * columns * scalar);
    return sd_matrix_rows(sd_matrix_packed(data, scalar, rows + 2, columns), 0, rows);
}

static double complex element(sd_matrix matrix, int row, int column) {
    const double *parts = sd_matrix_columns(sd_matrix_rows(matrix, row, 1), column, 1).data;
    return parts[0] + (matrix.scalar == SD_COMPLEX ? parts[1] * I : 0);
}

static void download(sd_matrix matrix) {
    sd_buffer_download(matrix.data, sd_matrix_doubles(matrix) * sizeof(double));
}

static void test_gemm(sd_stream *stream, sd_scalar scalar, sd_operation operation, int rows,
                      int columns, int inner) {
    const bool plain = operation == SD_PLAIN;
    const sd_matrix a = random_matrix(1, scalar, plain ? rows : inner, plain ? inner : rows);
    const sd_matrix b = random_matrix(2, scalar, inner, columns);
    const sd_matrix c = random_matrix(3, scalar, rows, columns);
    const sd_matrix old_c = random_matrix(3, scalar, rows, columns);
    sd_gemm(stream, operation, -2, a, b, 0.5, c);
    sd_stream_wait(stream);
    download(c);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            double complex expected = 0.5 * element(old_c, row, column);
            for (int i = 0; i < inner; i++) {
                const double complex left = plain ? element(a, row, i) : conj(element(a, i, row));
                expected -= 2 * left * element(b, i, column);
            }
            EXPECT_CLOSE(cabs(element(c, row, column) - expected), 0, tolerance);
        }
    }
    sd_buffer_free(a.data);
    sd_buffer_free(b.data);
    sd_buffer_free(c.data);
    sd_buffer_free(old_c.data);
}

static void test_dot(sd_stream *stream, int count) {
    double *a = random_buffer(1, count);
    double *b = random_buffer(2, count);
    double expected = 0;
    for (int i = 0; i < count; i++) {
        expected += a[i] * b[i];
    }
    EXPECT_CLOSE(sd_dot(stream, count, a, b), expected, tolerance);
    sd_buffer_free(a);
    sd_buffer_free(b);
}

static double complex hermitian_element(sd_matrix lower, int row, int column) {
    if (row == column) {
        return creal(element(lower, row, row));
    }
    return row > column ? element(lower, row, column) : conj(element(lower, column, row));
}

static void test_eigen(sd_stream *stream, sd_scalar scalar, int size) {
    const sd_matrix original = random_matrix(size, scalar, size, size);
    const sd_matrix vectors = random_matrix(size, scalar, size, size);
    double *values = sd_buffer_alloc(size, sizeof *values);
    sd_eigen_solve(stream, vectors, values);
    download(vectors);
    sd_buffer_download(values, size * sizeof *values);

    for (int pair = 0; pair < size; pair++) {
        EXPECT(pair == 0 || values[pair - 1] <= values[pair]);
        for (int row = 0; row < size; row++) {
            double complex residual = -values[pair] * element(vectors, row, pair);
            double complex overlap = 0;
            for (int i = 0; i < size; i++) {
                residual += hermitian_element(original, row, i) * element(vectors, i, pair);
                overlap += conj(element(vectors, i, row)) * element(vectors, i, pair);
            }
            EXPECT_CLOSE(cabs(residual), 0, tolerance);
            EXPECT_CLOSE(cabs(overlap), row == pair, tolerance);
        }
    }
    sd_buffer_free(original.data);
    sd_buffer_free(vectors.data);
    sd_buffer_free(values);
}

// Dividing a block by the factor of its own overlap must make it orthonormal.
static void test_cholesky(sd_stream *stream, sd_scalar scalar, int size) {
    const int rows = 2 * size + 3;
    const sd_matrix block = random_matrix(1, scalar, rows, size);
    const sd_matrix factor = random_matrix(2, scalar, size, size);
    sd_gemm(stream, SD_ADJOINT, -1, block, block, 0, factor);
    EXPECT(!sd_cholesky_factor(stream, factor));
    sd_gemm(stream, SD_ADJOINT, 1, block, block, 0, factor);
    EXPECT(sd_cholesky_factor(stream, factor));
    sd_cholesky_divide(stream, block, factor);
    sd_stream_wait(stream);
    download(block);

    for (int left = 0; left < size; left++) {
        for (int right = 0; right < size; right++) {
            double complex overlap = 0;
            for (int i = 0; i < rows; i++) {
                overlap += conj(element(block, i, left)) * element(block, i, right);
            }
            EXPECT_CLOSE(cabs(overlap), left == right, tolerance);
        }
    }
    sd_buffer_free(block.data);
    sd_buffer_free(factor.data);
}

int main(int argc, char **argv) {
    sd_ranks_start(&argc, &argv);
    sd_platform_open();
    sd_stream *stream = sd_stream_create();
    for (int trial = 0; trial < 16; trial++) {
        const sd_scalar scalar = trial % 2 == 0 ? SD_REAL : SD_COMPLEX;
        const sd_operation operation = trial / 2 % 2 == 0 ? SD_PLAIN : SD_ADJOINT;
        const int inner = trial < 4 ? 0 : random_between(1, trial, 1, 40);
        test_gemm(stream, scalar, operation, random_between(2, trial, 1, 40),
                  random_between(3, trial, 1, 40), inner);
        test_dot(stream, inner);
        test_cholesky(stream, scalar, trial < 2 ? 1 : random_between(5, trial, 2, 18));
        test_eigen(stream, scalar, trial < 2 ? 1 : random_between(4, trial, 2, 40));
    }
    sd_stream_destroy(stream);
    sd_ranks_stop();
    return 0;
}
