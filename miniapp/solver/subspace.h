// Algebra on blocks of column vectors, whose rows are split over the ranks of a group.
// Every function has finished its work when it returns.
#ifndef PW_SOLVER_SUBSPACE_H
#define PW_SOLVER_SUBSPACE_H

#include "interop/matrix.h"
#include "interop/stream.h"
#include "offload/ranks.h"
#include "offload/reduce.h"

typedef struct {
    sd_stream *stream;
    sd_reducer reducer;
    double *scratch; // borrowed, for one block; any call may overwrite it
    // Device buffers.
    double *small;  // for overlaps
    double *values; // one for each of three blocks' columns
} pw_subspace;

// A block has up to `columns` columns.
pw_subspace pw_subspace_create(sd_stream *stream, sd_scalar scalar, int columns, double *scratch);
void pw_subspace_destroy(pw_subspace *subspace);

// The scratch buffer, as a matrix with the rows of `like`.
sd_matrix pw_subspace_scratch(const pw_subspace *subspace, sd_matrix like, int columns);

// Puts each column's weighted sum of squares in the host array `squares`. `weights` may be NULL.
void pw_subspace_squares(pw_subspace *subspace, sd_group group, sd_matrix block,
                         const double *weights, double *squares);

// Writes block * coefficients to `target`, which may be columns of the block itself.
void pw_subspace_combine(pw_subspace *subspace, sd_matrix block, sd_matrix coefficients,
                         double *target);

// Solves a small eigenproblem on this rank alone. The eigenvalues come to both copies of `values`.
void pw_subspace_diagonalise(pw_subspace *subspace, sd_matrix matrix);

// Makes `block` orthonormal, and orthogonal to the orthonormal `fixed`. Directions that add nothing
// are dropped. Returns how many columns are left, which are the first.
int pw_subspace_orthonormalise(pw_subspace *subspace, sd_group group, sd_matrix fixed,
                               sd_matrix block);

#endif
