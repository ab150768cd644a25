// Algebra on blocks of column vectors, whose rows are split over the ranks of a pool.
// Every function has finished its work when it returns, and gives all ranks the same numbers.
#ifndef PW_SOLVER_SUBSPACE_H
#define PW_SOLVER_SUBSPACE_H

#include "interop/stream.h"
#include "miniapp/base/layout.h"
#include "offload/reduce.h"

typedef struct {
    sd_group pool;
    sd_stream *stream;
    sd_reducer reducer;
    // Device buffers.
    double *small; // a square matrix; each function may overwrite it
    double *values;
} pw_subspace;

// A block has up to `columns` columns.
pw_subspace pw_subspace_create(const pw_layout *layout, sd_stream *stream, int columns);
void pw_subspace_destroy(pw_subspace *subspace);

// Puts the dot product of each column of `a` with that of `b` in the host array `dots`.
// `weights` has an entry for each double of a column, or is NULL.
void pw_subspace_dots(pw_subspace *subspace, sd_matrix a, const double *b, const double *weights,
                      double *dots);

// Takes from `block` its part in the span of the orthonormal `fixed`.
void pw_subspace_project_out(pw_subspace *subspace, sd_matrix fixed, sd_matrix block);

// Makes `block` orthonormal, with its first columns still spanning what they did. `image`, which
// may be NULL, is laid out alike and gets the same combinations.
void pw_subspace_orthonormalise(pw_subspace *subspace, sd_matrix block, double *image);

// The Rayleigh-Ritz step. `image` is H times the orthonormal `block`. Returns the coefficients of
// the `count` lowest eigenvectors in the block, and puts their eigenvalues in a host array.
sd_matrix pw_subspace_diagonalise(pw_subspace *subspace, sd_matrix block, sd_matrix image,
                                  int count, double *eigenvalues);

// result = block * coefficients
void pw_subspace_combine(pw_subspace *subspace, sd_matrix block, sd_matrix coefficients,
                         sd_matrix result);

#endif
