#include "miniapp/solver/eigensolver.h"

#include "miniapp/base/phases.h"
#include "miniapp/solver/blocks.h"
#include "miniapp/solver/guess.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <stdlib.h>

// The order of the work blocks. The guess borrows RESIDUALS and DIRECTIONS, and its image the next
// two.
enum {
    IMAGE,
    RESIDUALS,
    DIRECTIONS,
    SCRATCH,
    SPAN,
};

pw_eigensolver pw_eigensolver_create(const pw_problem *problem, const pw_layout *layout,
                                     sd_stream *stream) {
    return (pw_eigensolver){
        .problem = problem,
        .subspace = pw_subspace_create(layout, stream, PW_GUESS_BLOCKS * problem->bands),
        .work = pw_layout_alloc_block(layout, PW_WORK_BLOCKS * problem->bands),
        .eigenvalues = sd_host_alloc(problem->bands, sizeof(double)),
        .kinetic_energies = sd_host_alloc(problem->bands, sizeof(double)),
    };
}

void pw_eigensolver_destroy(pw_eigensolver *solver) {
    pw_subspace_destroy(&solver->subspace);
    sd_buffer_free(solver->work.data);
    free(solver->eigenvalues);
    free(solver->kinetic_energies);
}

static sd_matrix work_block(const pw_eigensolver *solver, int block) {
    const int bands = solver->problem->bands;
    return sd_matrix_columns(solver->work, block * bands, bands);
}

static sd_matrix first_guess(pw_eigensolver *solver, const pw_basis *basis) {
    const pw_problem *problem = solver->problem;
    const int plane_waves = problem->kpoints[basis->kpoint].plane_waves;
    sd_matrix trial = work_block(solver, RESIDUALS);
    trial.columns = (int)fmin(PW_GUESS_BLOCKS * problem->bands, plane_waves);
    pw_guess_orbitals(&problem->crystal, basis, trial, work_block(solver, SCRATCH).data);
    pw_subspace_orthonormalise(&solver->subspace, trial, NULL);
    return trial;
}

// Writes H times `block` from SCRATCH on. H takes no more columns at a time than there are bands.
static void apply_to_all(const pw_eigensolver *solver, const pw_hamiltonian *hamiltonian,
                         sd_matrix block) {
    const int bands = solver->problem->bands;
    for (int first = 0; first < block.columns; first += bands) {
        const int count = (int)fmin(bands, block.columns - first);
        pw_hamiltonian_apply(hamiltonian, sd_matrix_columns(block, first, count),
                             sd_matrix_columns(work_block(solver, SCRATCH), first, count));
    }
}

// Puts the best bands within `block` in SPAN, and their image in IMAGE. The block's own image is
// read from SCRATCH on, and so before SPAN is written.
static void rayleigh_ritz(pw_eigensolver *solver, sd_matrix block) {
    pw_subspace *subspace = &solver->subspace;
    const sd_matrix image = sd_matrix_columns(work_block(solver, SCRATCH), 0, block.columns);
    const sd_matrix vectors = pw_subspace_diagonalise(subspace, block, image,
                                                      solver->problem->bands, solver->eigenvalues);
    pw_subspace_combine(subspace, image, vectors, work_block(solver, IMAGE));
    pw_subspace_combine(subspace, block, vectors, work_block(solver, SPAN));
}

static void measure_kinetic_energies(pw_eigensolver *solver, const pw_basis *basis,
                                     sd_matrix bands) {
    pw_subspace_dots(&solver->subspace, bands, bands.data, basis->kinetic,
                     solver->kinetic_energies);
}

pw_eigen_outcome pw_eigensolver_run(pw_eigensolver *solver, const pw_hamiltonian *hamiltonian,
                                    sd_matrix bands, pw_eigen_request request) {
    const pw_phase outer = pw_phase_switch(PW_PHASE_SUBSPACE);
    const pw_descent descent = {
        .hamiltonian = hamiltonian,
        .subspace = &solver->subspace,
        .occupied = solver->problem->occupied,
        .span = work_block(solver, SPAN),
        .bands = bands,
        .image = work_block(solver, IMAGE),
        .residuals = work_block(solver, RESIDUALS),
        .directions = work_block(solver, DIRECTIONS),
        .scratch = work_block(solver, SCRATCH),
        .eigenvalues = solver->eigenvalues,
        .kinetic_energies = solver->kinetic_energies,
    };
    sd_matrix start = request.from_guess ? first_guess(solver, hamiltonian->basis) : bands;
    apply_to_all(solver, hamiltonian, start);

    pw_eigen_outcome outcome = {.effort.products = start.columns};
    for (int cycle = 1;; cycle++) {
        rayleigh_ritz(solver, start);
        measure_kinetic_energies(solver, hamiltonian->basis, descent.span);
        pw_descend(&descent, request.tolerance, &outcome.effort);
        pw_subspace_orthonormalise(&solver->subspace, bands, descent.image.data);
        outcome.residual = pw_descent_judge(&descent);
        // A tolerance at the level of rounding can make a cycle of no iterations.
        const bool out_of_time = fmax(cycle, outcome.effort.iterations) >= request.most_iterations;
        if (outcome.residual <= request.tolerance || out_of_time) {
            break;
        }
        start = bands;
        pw_block_copy(descent.scratch.data, descent.image);
    }

    measure_kinetic_energies(solver, hamiltonian->basis, bands);
    pw_phase_switch(outer);
    return outcome;
}
