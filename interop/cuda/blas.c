#include "interop/blas.h"
#include "interop/cuda/check.h"
#include "interop/cuda/queue.h"
#include "offload/buffer.h"

static cublasHandle_t handle_of(sd_queue *queue) {
    if (queue->blas == NULL) {
        CHECK_CUBLAS(cublasCreate(&queue->blas));
        CHECK_CUBLAS(cublasSetStream(queue->blas, queue->stream));
    }
    return queue->blas;
}

double sd_dot(sd_stream *stream, int count, const double *a, const double *b) {
    cublasHandle_t handle = handle_of(sd_stream_queue(stream));
    const double *x = sd_buffer_device_address(a);
    const double *y = sd_buffer_device_address(b);
    double dot = 0;
    sd_stream_wait(stream);
    CHECK_CUBLAS(cublasDdot(handle, count, x, 1, y, 1, &dot));
    return dot;
}

void sd_queue_gemm(sd_queue *queue, const sd_gemm_call *call) {
    cublasHandle_t handle = handle_of(queue);
    const cublasOperation_t operation = call->operation == SD_PLAIN ? CUBLAS_OP_N : CUBLAS_OP_C;
    const sd_matrix a = call->a;
    const sd_matrix b = call->b;
    const sd_matrix c = call->c;
    if (c.scalar == SD_REAL) {
        CHECK_CUBLAS(cublasDgemm(handle, operation, CUBLAS_OP_N, c.rows, c.columns, call->inner,
                                 &call->alpha, a.data, a.leading, b.data, b.leading, &call->beta,
                                 c.data, c.leading));
    } else {
        const cuDoubleComplex alpha = {call->alpha, 0};
        const cuDoubleComplex beta = {call->beta, 0};
        CHECK_CUBLAS(cublasZgemm(handle, operation, CUBLAS_OP_N, c.rows, c.columns, call->inner,
                                 &alpha, (cuDoubleComplex *)a.data, a.leading,
                                 (cuDoubleComplex *)b.data, b.leading, &beta,
                                 (cuDoubleComplex *)c.data, c.leading));
    }
}

void sd_queue_divide(sd_queue *queue, const sd_divide_call *call) {
    cublasHandle_t handle = handle_of(queue);
    const sd_matrix block = call->block;
    const sd_matrix factor = call->factor;
    const cuDoubleComplex one = {1, 0};
    if (block.scalar == SD_REAL) {
        CHECK_CUBLAS(cublasDtrsm(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T,
                                 CUBLAS_DIAG_NON_UNIT, block.rows, block.columns, &one.x,
                                 factor.data, factor.leading, block.data, block.leading));
    } else {
        CHECK_CUBLAS(cublasZtrsm(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_C,
                                 CUBLAS_DIAG_NON_UNIT, block.rows, block.columns, &one,
                                 (cuDoubleComplex *)factor.data, factor.leading,
                                 (cuDoubleComplex *)block.data, block.leading));
    }
}
