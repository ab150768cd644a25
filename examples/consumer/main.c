// A region fills a vector, a library call takes its square, and the host reads that.
#include "interop/blas.h"
#include "interop/platform.h"
#include "offload/buffer.h"
#include "offload/ranks.h"

#include <stdio.h>

int main(int argc, char **argv) {
    sd_ranks_start(&argc, &argv);
    const sd_platform platform = sd_platform_open();
    sd_stream *stream = sd_stream_create();

    const int count = 1000;
    double *x = sd_buffer_alloc(count, sizeof *x);
    double *square = sd_buffer_alloc(1, sizeof *square);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++) {
        x[i] = 2;
    }
    sd_gemm(stream, SD_PLAIN, 1, sd_matrix_packed(x, SD_REAL, 1, count),
            sd_matrix_packed(x, SD_REAL, count, 1), 0, sd_matrix_packed(square, SD_REAL, 1, 1));
    sd_stream_wait(stream);
#pragma omp target update from(square[0 : 1])
    const bool right = square[0] == 4.0 * count;
    printf("x . x = %g on %s\n", square[0], platform.device);

    sd_buffer_free(square);
    sd_buffer_free(x);
    sd_stream_destroy(stream);
    sd_ranks_stop();
    return right ? 0 : 1;
}
