// Library work for cases on the interop layer.
#include "suites/harness/layers.h"

void case_queue_product(int rows, int columns, int inner, double *a, double *b, double *c) {
    sd_gemm(case_layer_stream(0), SD_PLAIN, 1, sd_matrix_packed(a, SD_REAL, rows, inner),
            sd_matrix_packed(b, SD_REAL, inner, columns), 0,
            sd_matrix_packed(c, SD_REAL, rows, columns));
}

void case_queue_scale(sd_stream *stream, int count, double factor, double *x, double *y) {
    double *one = case_zeros(1);
    one[0] = 1;
    sd_gemm(stream, SD_PLAIN, factor, sd_matrix_packed(x, SD_REAL, count, 1),
            sd_matrix_packed(case_produce(one), SD_REAL, 1, 1), 0,
            sd_matrix_packed(y, SD_REAL, count, 1));
}
