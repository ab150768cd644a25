#include "miniapp/solver/subspace.h"

#include "interop/eigen.h"
#include "miniapp/solver/blocks.h"
#include "miniapp/solver/layout.h"
#include "miniapp/solver/phases.h"
#include "offload/buffer.h"

#include <stdint.h>

// Thresholds on the eigenvalues of the overlap of unit columns. A pass leaves an error of about
// the rounding unit over the least eigenvalue, so below the second it is repeated.
static const double dependent_below = 1e-12;
static const double accurate_above = 1e-4;

enum {
    MOST_PASSES = 3
};

pw_subspace pw_subspace_create(sd_stream *stream, sd_scalar scalar, int columns, double *scratch) {
    const size_t count = columns;
    return (pw_subspace){
        .stream = stream,
        .scratch = scratch,
        .small = sd_buffer_alloc(2 * count * count * scalar, sizeof(double)),
        .values = sd_buffer_alloc(3 * count, sizeof(double)),
    };
}

void pw_subspace_destroy(pw_subspace *subspace) {
    sd_reducer_destroy(&subspace->reducer);
    sd_buffer_free(subspace->small);
    sd_buffer_free(subspace->values);
}

sd_matrix pw_subspace_scratch(const pw_subspace *subspace, sd_matrix like, int columns) {
    return sd_matrix_packed(subspace->scratch, like.scalar, like.rows, columns);
}

void pw_subspace_squares(pw_subspace *subspace, sd_group group, sd_matrix block,
                         const double *weights, double *squares) {
    sd_reduce_dots(&subspace->reducer, sd_matrix_pitch(block), block.columns, block.data,
                   block.data, weights, squares);
    pw_phase_count(0, (double)sd_matrix_doubles(block) * sizeof(double));
    pw_require_finite_on_host(squares, block.columns, "the norms of a block");
    pw_sum_on_host(group, squares, block.columns);
}

void pw_subspace_combine(pw_subspace *subspace, sd_matrix block, sd_matrix coefficients,
                         double *target) {
    sd_matrix product = pw_subspace_scratch(subspace, block, coefficients.columns);
    const uintptr_t offset = (uintptr_t)target - (uintptr_t)block.data;
    const bool in_place = offset < sd_matrix_doubles(block) * sizeof(double);
    if (!in_place) {
        product.data = target;
    }
    pw_block_multiply(subspace->stream, SD_PLAIN, 1, block, coefficients, 0, product);
    sd_stream_wait(subspace->stream);
    if (in_place) {
        pw_block_copy(target, product);
    }
}

void pw_subspace_diagonalise(pw_subspace *subspace, sd_matrix matrix) {
    pw_require_finite(matrix.data, sd_matrix_doubles(matrix), "a subspace matrix");
    const pw_phase outer = pw_phase_switch(PW_PHASE_DENSE_SOLVER);
    sd_eigen_solve(subspace->stream, matrix, subspace->values);
    sd_buffer_download(subspace->values, matrix.rows * sizeof(double));
    pw_require_finite_on_host(subspace->values, matrix.rows, "a subspace's eigenvalues");
    pw_require_finite(matrix.data, sd_matrix_doubles(matrix), "a subspace's eigenvectors");
    pw_phase_switch(outer);
}

// Divides each column by the root of its entry in the host copy of `squares`.
static void divide_by_roots(sd_matrix block, double *squares) {
    for (int column = 0; column < block.columns; column++) {
        squares[column] = squares[column] > 0 ? 1 / sqrt(squares[column]) : 0;
    }
    sd_buffer_upload(squares, block.columns * sizeof *squares);
    pw_block_scale_columns(block, squares);
}

static sd_matrix overlap(pw_subspace *subspace, sd_group group, sd_matrix left, sd_matrix right) {
    const sd_matrix result =
        sd_matrix_packed(subspace->small, left.scalar, left.columns, right.columns);
    pw_block_multiply(subspace->stream, SD_ADJOINT, 1, left, right, 0, result);
    sd_stream_wait(subspace->stream);
    pw_sum_on_device(group, result.data, sd_matrix_doubles(result));
    return result;
}

// Unlike a Cholesky factor, the overlap's eigenvectors show which directions to drop.
// Returns whether the result is accurate.
static bool orthonormalise_once(pw_subspace *subspace, sd_group group, sd_matrix fixed,
                                sd_matrix *block) {
    double *values = subspace->values;
    pw_subspace_squares(subspace, group, *block, NULL, values);
    divide_by_roots(*block, values);
    if (fixed.columns > 0) {
        const sd_matrix shared = overlap(subspace, group, fixed, *block);
        pw_block_multiply(subspace->stream, SD_PLAIN, -1, fixed, shared, 1, *block);
    }

    // One rank solves for all, since two GPUs need not pick the same eigenvectors.
    const sd_matrix vectors = overlap(subspace, group, *block, *block);
    if (group.rank == 0) {
        pw_subspace_diagonalise(subspace, vectors);
    }
    pw_broadcast_on_host(group, values, vectors.columns * sizeof *values);
    pw_broadcast_on_device(group, vectors.data, sd_matrix_doubles(vectors));

    int dropped = 0;
    while (dropped < vectors.columns && values[dropped] < dependent_below) {
        dropped++;
    }
    const sd_matrix kept = sd_matrix_columns(vectors, dropped, vectors.columns - dropped);
    const bool accurate = kept.columns == 0 || values[dropped] > accurate_above;
    divide_by_roots(kept, values + dropped);
    pw_subspace_combine(subspace, *block, kept, block->data);
    block->columns = kept.columns;
    pw_require_finite(block->data, sd_matrix_doubles(*block), "a combination of bands");
    return accurate;
}

int pw_subspace_orthonormalise(pw_subspace *subspace, sd_group group, sd_matrix fixed,
                               sd_matrix block) {
    bool accurate = false;
    for (int pass = 0; pass < MOST_PASSES && !accurate; pass++) {
        accurate = orthonormalise_once(subspace, group, fixed, &block);
    }
    return block.columns;
}
