// Kernels that stream through blocks of bands. Arrays with an entry for each band are device
// buffers.
#ifndef PW_SOLVER_BLOCKS_H
#define PW_SOLVER_BLOCKS_H

#include "interop/blas.h"

// Bands and their products with the Hamiltonian, laid out alike.
typedef struct {
    sd_matrix bands;
    const double *image;
    const double *eigenvalues;
} pw_eigenpairs;

// sd_gemm and sd_buffer_copy, counted as the current phase's work.
void pw_block_multiply(sd_stream *stream, sd_operation operation, double alpha, sd_matrix a,
                       sd_matrix b, double beta, sd_matrix c);
void pw_block_copy(double *target, sd_matrix source);

void pw_block_scale_columns(sd_matrix block, const double *factors);

// residuals = H X - X e
void pw_block_residuals(pw_eigenpairs pairs, double *residuals);

// Column j of `target` becomes the preconditioned residual of band chosen[j]. `kinetic` has an
// entry for each double of a band, and `energies` are the bands' kinetic energies.
void pw_block_precondition(pw_eigenpairs pairs, const int *chosen, const double *kinetic,
                           const double *energies, sd_matrix target);

#endif
