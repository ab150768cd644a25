// Kernels that stream through blocks of bands. Arrays with an entry for each band are on the host.
#ifndef PW_SOLVER_BLOCKS_H
#define PW_SOLVER_BLOCKS_H

#include "interop/blas.h"

// sd_gemm, sd_cholesky_divide and sd_buffer_copy, counted as the current phase's work.
void pw_block_multiply(sd_stream *stream, sd_operation operation, double alpha, sd_matrix a,
                       sd_matrix b, double beta, sd_matrix c);
void pw_block_divide(sd_stream *stream, sd_matrix block, sd_matrix factor);
void pw_block_copy(double *target, sd_matrix source);

// Column j of `target` becomes that of `a`, plus scale * factors[j] times that of `b`. The three
// are laid out alike, and `target` may be either of the others.
void pw_block_add(double *target, sd_matrix a, double scale, const double *factors,
                  const double *b);

// Writes the preconditioned residuals to `target`. The device buffer `kinetic` has an entry for
// each double of a band, and `energies` are the bands' kinetic energies.
void pw_block_precondition(sd_matrix residuals, const double *kinetic, const double *energies,
                           double *target);

#endif
