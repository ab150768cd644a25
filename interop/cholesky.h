// The Cholesky factor of a positive definite matrix, and division by it.
#ifndef SD_INTEROP_CHOLESKY_H
#define SD_INTEROP_CHOLESKY_H

#include "interop/matrix.h"
#include "interop/stream.h"

#include <stdbool.h>

// Overwrites the lower triangle of the square `matrix` with L, where matrix = L * adjoint(L).
// Runs after the stream's earlier work, and waits. Returns whether it was positive definite.
bool sd_cholesky_factor(sd_stream *stream, sd_matrix matrix);

// Queues block = block * inverse(adjoint(L)), with L the lower triangle of `factor`.
void sd_cholesky_divide(sd_stream *stream, sd_matrix block, sd_matrix factor);

#endif
