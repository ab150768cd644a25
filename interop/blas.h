// Matrix and dot products on a stream.
#ifndef SD_INTEROP_BLAS_H
#define SD_INTEROP_BLAS_H

#include "interop/matrix.h"
#include "interop/stream.h"

// Queues c = alpha * operation(a) * b + beta * c. With beta = 0, c is not read.
// The matrices are all real or all complex, and c overlaps neither of the others.
void sd_gemm(sd_stream *stream, sd_operation operation, double alpha, sd_matrix a, sd_matrix b,
             double beta, sd_matrix c);

// The library's dot product of `count` doubles. Runs after the stream's earlier work, and waits.
double sd_dot(sd_stream *stream, int count, const double *a, const double *b);

#endif
