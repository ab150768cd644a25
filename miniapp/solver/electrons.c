#include "miniapp/solver/electrons.h"

#include "miniapp/base/phases.h"
#include "miniapp/base/traffic.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <stdlib.h>
#include <string.h>

struct pw_electrons {
    const pw_problem *problem;
    pw_layout layout;
    pw_wave_fft fft;
    pw_projectors projectors;
    pw_eigensolver solver;

    // One for each of the pool's k-points.
    pw_basis *bases;
    pw_stick_map *sticks;
    sd_matrix *bands;
};

pw_electrons *pw_electrons_create(const pw_problem *problem, int pools, sd_stream *stream) {
    pw_electrons *electrons = sd_host_alloc(1, sizeof *electrons);
    electrons->problem = problem;
    electrons->layout = pw_layout_create(problem, pools);
    const pw_layout *layout = &electrons->layout;

    const int count = layout->kpoints.count;
    electrons->bases = sd_host_alloc(count, sizeof *electrons->bases);
    electrons->sticks = sd_host_alloc(count, sizeof *electrons->sticks);
    electrons->bands = sd_host_alloc(count, sizeof *electrons->bands);
    const pw_fft_shape shape = pw_fft_shape_choose(problem, layout);
    for (int k = 0; k < count; k++) {
        electrons->bases[k] = pw_basis_create(problem, layout, layout->kpoints.first + k);
        electrons->sticks[k] = pw_stick_map_create(problem, &shape, &electrons->bases[k]);
        electrons->bands[k] = pw_layout_alloc_block(layout, problem->bands);
    }

    electrons->fft = pw_wave_fft_create(layout, shape, problem->bands);
    electrons->projectors = pw_projectors_create(problem, layout, stream);
    electrons->solver = pw_eigensolver_create(problem, layout, stream);
    return electrons;
}

void pw_electrons_destroy(pw_electrons *electrons) {
    pw_eigensolver_destroy(&electrons->solver);
    pw_projectors_destroy(&electrons->projectors);
    pw_wave_fft_destroy(&electrons->fft);
    for (int k = 0; k < electrons->layout.kpoints.count; k++) {
        pw_basis_destroy(&electrons->bases[k]);
        pw_stick_map_destroy(&electrons->sticks[k]);
        sd_buffer_free(electrons->bands[k].data);
    }
    free(electrons->bases);
    free(electrons->sticks);
    free(electrons->bands);
    pw_layout_destroy(&electrons->layout);
    free(electrons);
}

// Adds the share of k-point `k`, which has just been solved, to the density and the energies.
static void occupy(pw_electrons *electrons, int k, double *density, pw_band_summary *summary) {
    const pw_problem *problem = electrons->problem;
    const sd_matrix occupied = sd_matrix_columns(electrons->bands[k], 0, problem->occupied);
    const double filling = 2 * problem->kpoints[electrons->bases[k].kpoint].weight;

    for (int band = 0; band < problem->occupied; band++) {
        summary->kinetic += filling * electrons->solver.kinetic_energies[band];
        summary->eigenvalue_sum += filling * electrons->solver.eigenvalues[band];
    }

    pw_wave_fft_add_density(&electrons->fft, &electrons->sticks[k],
                            filling / problem->crystal.cell.volume, occupied, density);
}

// The ranks of a pool hold the same numbers, so only its first rank's count.
static void sum_over_pools(const pw_layout *layout, double *values, size_t count) {
    if (layout->pool.rank != 0) {
        memset(values, 0, count * sizeof *values);
    }
    sd_group_sum(sd_world(), values, count);
}

static void gather(const pw_electrons *electrons, pw_band_summary *summary, double *eigenvalues) {
    const pw_problem *problem = electrons->problem;
    const pw_layout *layout = &electrons->layout;
    pw_phase_switch(PW_PHASE_MPI);
    sum_over_pools(layout, eigenvalues, (size_t)problem->kpoint_count * problem->occupied);
    sum_over_pools(layout, &summary->kinetic, 1);
    sum_over_pools(layout, &summary->eigenvalue_sum, 1);
    sum_over_pools(layout, &summary->work, 1);
    summary->residual = sd_group_max(sd_world(), summary->residual);
    summary->iterations = (int)sd_group_max(sd_world(), summary->iterations);
}

static int compare_doubles(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

// Bands that are nearly degenerate may pass one another as they descend.
static void copy_in_order(double *target, const double *eigenvalues, size_t count) {
    memcpy(target, eigenvalues, count * sizeof *target);
    qsort(target, count, sizeof *target, compare_doubles);
}

pw_band_summary pw_electrons_solve(pw_electrons *electrons, const double *potential,
                                   pw_eigen_request request, double *density, double *eigenvalues) {
    const pw_problem *problem = electrons->problem;
    const size_t points = (size_t)problem->grid[0] * problem->grid[1] * problem->grid[2];
    const size_t occupied = problem->occupied;
    const pw_phase outer = pw_phase_switch(PW_PHASE_DENSITY);
    sd_buffer_zero(density, points);
    memset(eigenvalues, 0, problem->kpoint_count * occupied * sizeof *eigenvalues);

    pw_band_summary summary = {0};
    for (int k = 0; k < electrons->layout.kpoints.count; k++) {
        const int kpoint = electrons->bases[k].kpoint;
        const pw_hamiltonian hamiltonian = {
            .basis = &electrons->bases[k],
            .sticks = &electrons->sticks[k],
            .fft = &electrons->fft,
            .projectors = &electrons->projectors,
            .potential = potential,
        };
        const pw_eigen_outcome outcome =
            pw_eigensolver_run(&electrons->solver, &hamiltonian, electrons->bands[k], request);
        copy_in_order(eigenvalues + kpoint * occupied, electrons->solver.eigenvalues, occupied);
        summary.residual = fmax(summary.residual, outcome.residual);
        summary.iterations = (int)fmax(summary.iterations, outcome.effort.iterations);
        summary.work += (double)outcome.effort.products * problem->kpoints[kpoint].plane_waves;
        occupy(electrons, k, density, &summary);
    }

    pw_require_finite(density, points, "the density");
    pw_sum_on_device(sd_world(), density, points);
    gather(electrons, &summary, eigenvalues);
    pw_phase_switch(outer);
    return summary;
}
