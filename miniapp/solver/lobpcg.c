#include "miniapp/solver/lobpcg.h"

#include "miniapp/solver/blocks.h"
#include "miniapp/solver/phases.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <string.h>

// A block of bands, or of their coefficients in [X P W].
size_t pw_lobpcg_spare_doubles(const pw_problem *problem, const pw_layout *layout) {
    const size_t small_column = 3 * (size_t)problem->bands * layout->scalar;
    const size_t band_column = 2 * (size_t)layout->slab;
    return problem->bands * (band_column > small_column ? band_column : small_column);
}

pw_lobpcg pw_lobpcg_create(const pw_problem *problem, const pw_layout *layout, sd_stream *stream,
                           const pw_wave_fft *fft) {
    const size_t bands = problem->bands;
    const sd_matrix basis = pw_layout_alloc_block(layout, 3 * problem->bands);
    double *scratch = pw_wave_fft_spare(fft, 0);
    return (pw_lobpcg){
        .pool = layout->pool,
        .bands = problem->bands,
        .occupied = problem->occupied,
        .subspace = pw_subspace_create(stream, layout->scalar, problem->bands, scratch),
        .basis = basis,
        .image = pw_layout_alloc_block(layout, 3 * problem->bands),
        .new_image =
            sd_matrix_packed(pw_wave_fft_spare(fft, 1), basis.scalar, basis.rows, problem->bands),
        .projected = sd_buffer_alloc(9 * bands * bands * layout->scalar, sizeof(double)),
        .eigenvalues = sd_buffer_alloc(bands, sizeof(double)),
        .kinetic_energies = sd_buffer_alloc(bands, sizeof(double)),
        .active = sd_buffer_alloc(bands, sizeof(int)),
    };
}

void pw_lobpcg_destroy(pw_lobpcg *solver) {
    pw_subspace_destroy(&solver->subspace);
    sd_buffer_free(solver->basis.data);
    sd_buffer_free(solver->image.data);
    sd_buffer_free(solver->projected);
    sd_buffer_free(solver->eigenvalues);
    sd_buffer_free(solver->kinetic_energies);
    sd_buffer_free(solver->active);
}

// Orthonormalises `count` columns from `first` on against those before them, and applies H.
// Returns how many are left.
static int extend_basis(pw_lobpcg *solver, const pw_hamiltonian *hamiltonian, int first,
                        int count) {
    const sd_matrix fixed = sd_matrix_columns(solver->basis, 0, first);
    sd_matrix added = sd_matrix_columns(solver->basis, first, count);
    added.columns = pw_subspace_orthonormalise(&solver->subspace, solver->pool, fixed, added);
    if (added.columns > 0) {
        const sd_matrix image = sd_matrix_columns(solver->image, first, added.columns);
        pw_hamiltonian_apply(hamiltonian, added, image);
    }
    return added.columns;
}

static void set_diagonal(sd_matrix matrix, const double *values, int count) {
    const size_t stride = sd_matrix_pitch(matrix) + matrix.scalar;
    double *data = matrix.data;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < count; i++) {
        data[i * stride] = values[i];
    }
}

// The lower triangle of H in the basis. Its first `known` columns are eigenvectors of the last
// such matrix, so their block is diagonal, and their block with P is zero.
static sd_matrix project_hamiltonian(pw_lobpcg *solver, int known) {
    const int steps = solver->steps;
    const int residuals = solver->residuals;
    const int size = known + steps + residuals;
    const sd_matrix matrix = sd_matrix_packed(solver->projected, solver->basis.scalar, size, size);
    sd_stream *stream = solver->subspace.stream;

    sd_buffer_zero(matrix.data, sd_matrix_doubles(matrix));
    pw_block_multiply(stream, SD_ADJOINT, 1, sd_matrix_columns(solver->image, known, steps),
                      sd_matrix_columns(solver->basis, known, steps), 0,
                      sd_matrix_columns(sd_matrix_rows(matrix, known, steps), known, steps));
    pw_block_multiply(stream, SD_ADJOINT, 1,
                      sd_matrix_columns(solver->image, known + steps, residuals),
                      sd_matrix_columns(solver->basis, 0, size), 0,
                      sd_matrix_rows(matrix, known + steps, residuals));
    sd_stream_wait(stream);

    pw_sum_on_device(solver->pool, matrix.data, sd_matrix_doubles(matrix));
    set_diagonal(matrix, solver->eigenvalues, known);
    return matrix;
}

// An active band's step is the part of its new vector that lies outside the old X.
// Writes the steps' coefficients after those of the new X, and returns their number.
static int find_steps(pw_lobpcg *solver, sd_matrix vectors) {
    const sd_matrix steps = sd_matrix_columns(vectors, solver->bands, solver->active_count);
    const size_t rows = sd_matrix_pitch(vectors);
    const size_t old_rows = (size_t)solver->bands * vectors.scalar;
    const size_t count = sd_matrix_doubles(steps);
    const int *active = solver->active;
    const double *source = vectors.data;
    double *target = steps.data;
#pragma omp target teams distribute parallel for
    for (size_t i = 0; i < count; i++) {
        const size_t row = i % rows;
        target[i] = row < old_rows ? 0 : source[active[i / rows] * rows + row];
    }
    const sd_matrix new_bands = sd_matrix_columns(vectors, 0, solver->bands);
    return pw_subspace_orthonormalise(&solver->subspace, sd_self(), new_bands, steps);
}

// Combines the basis and its image, by the coefficients that rank 0 has.
static void combine_basis(pw_lobpcg *solver, sd_matrix coefficients, double *vectors,
                          double *image) {
    pw_subspace *subspace = &solver->subspace;
    const int size = coefficients.rows;
    pw_broadcast_on_device(solver->pool, coefficients.data, sd_matrix_doubles(coefficients));
    pw_subspace_combine(subspace, sd_matrix_columns(solver->basis, 0, size), coefficients, vectors);
    pw_subspace_combine(subspace, sd_matrix_columns(solver->image, 0, size), coefficients, image);
}

// Finds the best bands in the basis, and writes them to `bands` and their image to `new_image`.
// Returns the eigenvectors, of which only rank 0 has more than the bands'.
static sd_matrix rayleigh_ritz(pw_lobpcg *solver, int known, sd_matrix bands) {
    const sd_matrix vectors = project_hamiltonian(solver, known);
    const size_t value_bytes = solver->bands * sizeof(double);
    if (solver->pool.rank == 0) {
        pw_subspace_diagonalise(&solver->subspace, vectors);
        memcpy(solver->eigenvalues, solver->subspace.values, value_bytes);
    }
    pw_broadcast_on_host(solver->pool, solver->eigenvalues, value_bytes);
    sd_buffer_upload(solver->eigenvalues, value_bytes);

    const sd_matrix best = sd_matrix_columns(vectors, 0, solver->bands);
    combine_basis(solver, best, bands.data, solver->new_image.data);
    return vectors;
}

// Lists the bands where |H X - X e| reaches `tolerance`. Returns the largest among the occupied.
static double find_active(pw_lobpcg *solver, sd_matrix bands, double tolerance) {
    const sd_matrix residuals = pw_subspace_scratch(&solver->subspace, bands, solver->bands);
    const pw_eigenpairs pairs = {bands, solver->new_image.data, solver->eigenvalues};
    pw_block_residuals(pairs, residuals.data);

    double *squares = solver->subspace.values;
    pw_subspace_squares(&solver->subspace, solver->pool, residuals, NULL, squares);
    double largest = 0;
    solver->active_count = 0;
    for (int band = 0; band < solver->bands; band++) {
        const double norm = sqrt(squares[band]);
        if (band < solver->occupied) {
            largest = fmax(largest, norm);
        }
        if (norm >= tolerance) {
            solver->active[solver->active_count++] = band;
        }
    }
    sd_buffer_upload(solver->active, solver->active_count * sizeof(int));
    return largest;
}

// Puts the new P in place. It is made only now, so that a converged band costs no products.
static void take_steps(pw_lobpcg *solver, sd_matrix vectors) {
    if (solver->pool.rank == 0) {
        solver->steps = find_steps(solver, vectors);
    }
    pw_broadcast_on_host(solver->pool, &solver->steps, sizeof solver->steps);
    combine_basis(solver, sd_matrix_columns(vectors, solver->bands, solver->steps),
                  sd_matrix_columns(solver->basis, solver->bands, 0).data,
                  sd_matrix_columns(solver->image, solver->bands, 0).data);
}

static void measure_kinetic_energies(pw_lobpcg *solver, sd_matrix bands, const double *kinetic) {
    pw_subspace_squares(&solver->subspace, solver->pool, bands, kinetic, solver->kinetic_energies);
    sd_buffer_upload(solver->kinetic_energies, solver->bands * sizeof(double));
}

// Puts the new X in place, and makes W from its active residuals.
static void add_residuals(pw_lobpcg *solver, const pw_hamiltonian *hamiltonian, sd_matrix bands) {
    pw_block_copy(solver->basis.data, bands);
    pw_block_copy(solver->image.data, solver->new_image);

    const double *kinetic = hamiltonian->basis->kinetic;
    const int first = solver->bands + solver->steps;
    const pw_eigenpairs pairs = {bands, solver->new_image.data, solver->eigenvalues};
    measure_kinetic_energies(solver, bands, kinetic);
    pw_block_precondition(pairs, solver->active, kinetic, solver->kinetic_energies,
                          sd_matrix_columns(solver->basis, first, solver->active_count));
    solver->residuals = extend_basis(solver, hamiltonian, first, solver->active_count);
}

static void start_from(pw_lobpcg *solver, const pw_hamiltonian *hamiltonian, sd_matrix bands) {
    pw_block_copy(solver->basis.data, bands);
    solver->steps = 0;
    solver->residuals = extend_basis(solver, hamiltonian, 0, solver->bands);
    if (solver->residuals < solver->bands) {
        SD_FAIL(SD_EXIT_WRONG, "only %d of %d bands are linearly independent", solver->residuals,
                solver->bands);
    }
    rayleigh_ritz(solver, 0, bands);
}

pw_lobpcg_outcome pw_lobpcg_solve(pw_lobpcg *solver, const pw_hamiltonian *hamiltonian,
                                  sd_matrix bands, double tolerance, int most_iterations) {
    const pw_phase outer = pw_phase_switch(PW_PHASE_SUBSPACE);
    start_from(solver, hamiltonian, bands);

    // At first all bands are active: bands that ignore a new potential would fake convergence.
    pw_lobpcg_outcome outcome = {.products = solver->bands};
    outcome.residual = find_active(solver, bands, 0);
    while (true) {
        add_residuals(solver, hamiltonian, bands);
        if (solver->residuals == 0 && solver->steps == 0) {
            break;
        }
        const sd_matrix vectors = rayleigh_ritz(solver, solver->bands, bands);
        outcome.iterations++;
        outcome.products += solver->residuals;
        outcome.residual = find_active(solver, bands, tolerance);
        if (outcome.residual <= tolerance || outcome.iterations >= most_iterations) {
            break;
        }
        take_steps(solver, vectors);
    }

    measure_kinetic_energies(solver, bands, hamiltonian->basis->kinetic);
    pw_phase_switch(outer);
    return outcome;
}
