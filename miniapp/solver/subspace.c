#include "miniapp/solver/subspace.h"

#include "interop/cholesky.h"
#include "interop/eigen.h"
#include "miniapp/base/phases.h"
#include "miniapp/base/traffic.h"
#include "miniapp/solver/blocks.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <string.h>

pw_subspace pw_subspace_create(const pw_layout *layout, sd_stream *stream, int columns) {
    const size_t count = columns;
    return (pw_subspace){
        .pool = layout->pool,
        .stream = stream,
        .small = sd_buffer_alloc(count * count * layout->scalar, sizeof(double)),
        .values = sd_buffer_alloc(count, sizeof(double)),
    };
}

void pw_subspace_destroy(pw_subspace *subspace) {
    sd_reducer_destroy(&subspace->reducer);
    sd_buffer_free(subspace->small);
    sd_buffer_free(subspace->values);
}

void pw_subspace_dots(pw_subspace *subspace, sd_matrix a, const double *b, const double *weights,
                      double *dots) {
    sd_reduce_dots(&subspace->reducer, sd_matrix_pitch(a), a.columns, a.data, b, weights, dots);
    pw_phase_count(0, (b == a.data ? 1 : 2) * (double)sd_matrix_doubles(a) * sizeof(double));
    pw_require_finite_on_host(dots, a.columns, "the dot products of a block");
    pw_sum_on_host(subspace->pool, dots, a.columns);
}

static sd_matrix overlap(pw_subspace *subspace, sd_matrix left, sd_matrix right) {
    const sd_matrix result =
        sd_matrix_packed(subspace->small, left.scalar, left.columns, right.columns);
    pw_block_multiply(subspace->stream, SD_ADJOINT, 1, left, right, 0, result);
    sd_stream_wait(subspace->stream);
    pw_require_finite(result.data, sd_matrix_doubles(result), "a subspace matrix");
    pw_sum_on_device(subspace->pool, result.data, sd_matrix_doubles(result));
    return result;
}

void pw_subspace_project_out(pw_subspace *subspace, sd_matrix fixed, sd_matrix block) {
    const sd_matrix shared = overlap(subspace, fixed, block);
    pw_block_multiply(subspace->stream, SD_PLAIN, -1, fixed, shared, 1, block);
    sd_stream_wait(subspace->stream);
}

// One rank solves each dense problem for all, since two GPUs need not get the same bits.
static bool solves_for_all(const pw_subspace *subspace) {
    return subspace->pool.rank == 0;
}

void pw_subspace_orthonormalise(pw_subspace *subspace, sd_matrix block, double *image) {
    const sd_matrix factor = overlap(subspace, block, block);
    const pw_phase outer = pw_phase_switch(PW_PHASE_DENSE_SOLVER);
    if (solves_for_all(subspace) && !sd_cholesky_factor(subspace->stream, factor)) {
        SD_FAIL(SD_EXIT_WRONG, "the %d bands are not linearly independent", block.columns);
    }
    pw_phase_switch(outer);
    pw_broadcast_on_device(subspace->pool, factor.data, sd_matrix_doubles(factor));

    pw_block_divide(subspace->stream, block, factor);
    if (image != NULL) {
        block.data = image;
        pw_block_divide(subspace->stream, block, factor);
    }
    sd_stream_wait(subspace->stream);
}

sd_matrix pw_subspace_diagonalise(pw_subspace *subspace, sd_matrix block, sd_matrix image,
                                  int count, double *eigenvalues) {
    const sd_matrix matrix = overlap(subspace, block, image);
    const sd_matrix vectors = sd_matrix_columns(matrix, 0, count);
    const size_t value_bytes = count * sizeof *eigenvalues;
    const pw_phase outer = pw_phase_switch(PW_PHASE_DENSE_SOLVER);
    if (solves_for_all(subspace)) {
        sd_eigen_solve(subspace->stream, matrix, subspace->values);
        sd_buffer_download(subspace->values, value_bytes);
        memcpy(eigenvalues, subspace->values, value_bytes);
        pw_require_finite_on_host(eigenvalues, count, "a subspace's eigenvalues");
        pw_require_finite(vectors.data, sd_matrix_doubles(vectors), "a subspace's eigenvectors");
    }
    pw_phase_switch(outer);
    pw_broadcast_on_host(subspace->pool, eigenvalues, value_bytes);
    pw_broadcast_on_device(subspace->pool, vectors.data, sd_matrix_doubles(vectors));
    return vectors;
}

void pw_subspace_combine(pw_subspace *subspace, sd_matrix block, sd_matrix coefficients,
                         sd_matrix result) {
    pw_block_multiply(subspace->stream, SD_PLAIN, 1, block, coefficients, 0, result);
    sd_stream_wait(subspace->stream);
}
