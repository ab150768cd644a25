#include "interop/blas.h"
#include "interop/host/queue.h"
#include "offload/buffer.h"

#include <cblas.h>

static void run_gemm(void *arguments) {
    const sd_gemm_call *call = arguments;
    const enum CBLAS_TRANSPOSE operation =
        call->operation == SD_PLAIN ? CblasNoTrans : CblasConjTrans;
    const sd_matrix a = call->a;
    const sd_matrix b = call->b;
    const sd_matrix c = call->c;
    if (c.scalar == SD_REAL) {
        cblas_dgemm(CblasColMajor, operation, CblasNoTrans, c.rows, c.columns, call->inner,
                    call->alpha, a.data, a.leading, b.data, b.leading, call->beta, c.data,
                    c.leading);
    } else {
        const sd_complex alpha = {call->alpha, 0};
        const sd_complex beta = {call->beta, 0};
        cblas_zgemm(CblasColMajor, operation, CblasNoTrans, c.rows, c.columns, call->inner, &alpha,
                    a.data, a.leading, b.data, b.leading, &beta, c.data, c.leading);
    }
}

void sd_queue_gemm(sd_queue *queue, const sd_gemm_call *call) {
    sd_queue_submit(queue, run_gemm, call, sizeof *call);
}

static void run_divide(void *arguments) {
    const sd_divide_call *call = arguments;
    const sd_matrix block = call->block;
    const sd_matrix factor = call->factor;
    const sd_complex one = {1, 0};
    if (block.scalar == SD_REAL) {
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, block.rows,
                    block.columns, one.re, factor.data, factor.leading, block.data, block.leading);
    } else {
        cblas_ztrsm(CblasColMajor, CblasRight, CblasLower, CblasConjTrans, CblasNonUnit, block.rows,
                    block.columns, &one, factor.data, factor.leading, block.data, block.leading);
    }
}

void sd_queue_divide(sd_queue *queue, const sd_divide_call *call) {
    sd_queue_submit(queue, run_divide, call, sizeof *call);
}

double sd_dot(sd_stream *stream, int count, const double *a, const double *b) {
    sd_stream_wait(stream);
    return cblas_ddot(count, sd_buffer_device_address(a), 1, sd_buffer_device_address(b), 1);
}
