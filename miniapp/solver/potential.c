#include "miniapp/solver/potential.h"

#include "miniapp/base/phases.h"
#include "miniapp/physics/xc.h"
#include "offload/buffer.h"

// The mean is left out here, and counted in the psp_core energy.
static double local_form(const pw_pseudo *pseudo, double g2) {
    return g2 > 0 ? pw_pseudo_local(pseudo, g2) : 0;
}

pw_potential pw_potential_create(const pw_grid *grid, const pw_crystal *crystal) {
    const pw_potential potential = {
        .ionic = pw_grid_alloc_field(grid),
        .total = pw_grid_alloc_field(grid),
        .scratch = pw_grid_alloc_field(grid),
    };
    pw_grid_sum_over_atoms(grid, crystal, local_form, grid->scratch);
    pw_grid_to_field(grid, grid->scratch, potential.ionic);
    pw_require_finite(potential.ionic, grid->points, "the ions' potential");
    return potential;
}

void pw_potential_destroy(pw_potential *potential) {
    sd_buffer_free(potential->ionic);
    sd_buffer_free(potential->total);
    sd_buffer_free(potential->scratch);
}

static void solve_poisson(const pw_grid *grid, const sd_complex *density, double *field) {
    const int modes = grid->modes;
    const double *g2 = grid->g2;
    sd_complex *spectrum = grid->scratch;
#pragma omp target teams distribute parallel for
    for (int mode = 0; mode < modes; mode++) {
        const double coulomb = g2[mode] > 0 ? 4 * M_PI / g2[mode] : 0;
        spectrum[mode] = (sd_complex){coulomb * density[mode].re, coulomb * density[mode].im};
    }
    pw_grid_to_field(grid, spectrum, field);
}

void pw_potential_update(pw_potential *potential, const pw_grid *grid, const sd_complex *density) {
    const int points = grid->points;
    const double *ionic = potential->ionic;
    double *total = potential->total;
    double *density_field = potential->scratch;
    solve_poisson(grid, density, total);
    pw_grid_to_field(grid, density, density_field);
#pragma omp target teams distribute parallel for
    for (int point = 0; point < points; point++) {
        const pw_xc xc = pw_xc_at(density_field[point]);
        total[point] += ionic[point] + xc.potential;
    }
    pw_require_finite(total, points, "the potential");
}

void pw_potential_energies(pw_potential *potential, pw_grid *grid, const double *field,
                           const sd_complex *spectrum, double energy[PW_ENERGY_TERMS]) {
    const int points = grid->points;
    double *per_electron = potential->scratch;
#pragma omp target teams distribute parallel for
    for (int point = 0; point < points; point++) {
        const pw_xc xc = pw_xc_at(field[point]);
        per_electron[point] = xc.energy;
    }
    energy[PW_XC] = pw_grid_integral(grid, field, per_electron);
    energy[PW_LOCAL] = pw_grid_integral(grid, field, potential->ionic);
    energy[PW_HARTREE] = pw_grid_hartree(grid, spectrum, spectrum);
}
