#include "interop/blas.h"

#include "interop/backend.h"
#include "interop/cholesky.h"
#include "offload/buffer.h"
#include "offload/errors.h"

// An empty matrix is never read and may lie outside any buffer, but BLAS wants leading >= 1.
static sd_matrix on_device(sd_matrix matrix) {
    const bool empty = matrix.rows == 0 || matrix.columns == 0;
    matrix.data = empty ? NULL : sd_buffer_device_address(matrix.data);
    matrix.leading = matrix.leading > 0 ? matrix.leading : 1;
    return matrix;
}

void sd_gemm(sd_stream *stream, sd_operation operation, double alpha, sd_matrix a, sd_matrix b,
             double beta, sd_matrix c) {
    const int rows = operation == SD_PLAIN ? a.rows : a.columns;
    const int inner = operation == SD_PLAIN ? a.columns : a.rows;
    if (rows != c.rows || inner != b.rows || b.columns != c.columns) {
        SD_FAIL(SD_EXIT_FAILURE, "sd_gemm: %dx%d times %dx%d doesn't give %dx%d", rows, inner,
                b.rows, b.columns, c.rows, c.columns);
    }
    if (a.scalar != c.scalar || b.scalar != c.scalar) {
        SD_FAIL(SD_EXIT_FAILURE, "sd_gemm: real and complex matrices are mixed");
    }
    if (c.rows == 0 || c.columns == 0) {
        return;
    }

    const sd_gemm_call call = {
        .operation = operation,
        .inner = inner,
        .alpha = alpha,
        .beta = beta,
        .a = on_device(a),
        .b = on_device(b),
        .c = on_device(c),
    };
    sd_queue_gemm(sd_stream_begin_work(stream), &call);
}

void sd_cholesky_divide(sd_stream *stream, sd_matrix block, sd_matrix factor) {
    if (factor.rows != block.columns || factor.columns != block.columns ||
        factor.scalar != block.scalar) {
        SD_FAIL(SD_EXIT_FAILURE, "sd_cholesky_divide: the factor doesn't suit the block");
    }
    if (block.rows == 0 || block.columns == 0) {
        return;
    }
    const sd_divide_call call = {on_device(block), on_device(factor)};
    sd_queue_divide(sd_stream_begin_work(stream), &call);
}
