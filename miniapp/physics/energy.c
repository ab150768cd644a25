#include "miniapp/physics/energy.h"

#include "miniapp/physics/lattice.h"
#include "offload/errors.h"

#include <complex.h>
#include <stdlib.h>

const char *const pw_energy_names[PW_ENERGY_TERMS] = {
    [PW_KINETIC] = "kinetic",   [PW_HARTREE] = "hartree",   [PW_XC] = "xc",
    [PW_EWALD] = "ewald",       [PW_PSP_CORE] = "psp_core", [PW_LOCAL] = "local",
    [PW_NONLOCAL] = "nonlocal", [PW_TOTAL] = "total",
};

// Both Ewald sums stop where their terms have fallen by exp(-6^2), which is below rounding.
static const double decay_lengths = 6;

static double charge_of(const pw_crystal *crystal, int atom) {
    return crystal->species[crystal->atoms[atom].species].charge;
}

// Takes each pair of atoms once.
static double short_range_sum(const pw_crystal *crystal, double splitting, int part, int parts) {
    const pw_cell *cell = &crystal->cell;
    double energy = 0;
    for (int atom = part; atom < crystal->atom_count; atom += parts) {
        const pw_vector from_atom = pw_scaled(crystal->atoms[atom].position, -1);
        double potential = 0;
        for (int other = 0; other <= atom; other++) {
            const double charge = charge_of(crystal, other) * (other == atom ? 0.5 : 1);
            const pw_vector offset = pw_sum(crystal->atoms[other].position, from_atom);
            pw_sphere images =
                pw_sphere_start(cell->edges, cell->reciprocal, offset, decay_lengths / splitting);
            while (pw_sphere_next(&images)) {
                const double distance = pw_length(images.point);
                if (distance > 0) {
                    potential += charge * erfc(splitting * distance) / distance;
                }
            }
        }
        energy += charge_of(crystal, atom) * potential;
    }
    return energy;
}

// exp(2 pi i n x) for each index n that a walk takes along one axis, and each atom's x there.
static double complex *tabulate_phases(const pw_crystal *crystal, const pw_sphere *waves,
                                       int axis) {
    const size_t indices = waves->highest[axis] - waves->lowest[axis] + 1;
    double complex *table = sd_host_alloc(indices * crystal->atom_count, sizeof *table);
    double complex *entry = table;
    for (int index = waves->lowest[axis]; index <= waves->highest[axis]; index++) {
        for (int atom = 0; atom < crystal->atom_count; atom++) {
            *entry++ = cexp(2 * M_PI * I * index * crystal->atoms[atom].position.at[axis]);
        }
    }
    return table;
}

// The square of the ions' structure factor, at the wave where the walk stands.
static double structure_squared(const pw_crystal *crystal, const pw_sphere *waves,
                                double complex *const tables[3]) {
    const double complex *phases[3];
    for (int axis = 0; axis < 3; axis++) {
        const size_t row = waves->index[axis] - waves->lowest[axis];
        phases[axis] = tables[axis] + row * crystal->atom_count;
    }
    double complex sum = 0;
    for (int atom = 0; atom < crystal->atom_count; atom++) {
        sum += charge_of(crystal, atom) * phases[0][atom] * phases[1][atom] * phases[2][atom];
    }
    return creal(sum * conj(sum));
}

// The walk reaches G = 0 halfway, and its second half would mirror the first.
static double long_range_sum(const pw_crystal *crystal, double splitting, int part, int parts) {
    const pw_cell *cell = &crystal->cell;
    pw_sphere waves = pw_sphere_start(cell->reciprocal, cell->edges, (pw_vector){0},
                                      2 * splitting * decay_lengths);
    double complex *tables[3];
    for (int axis = 0; axis < 3; axis++) {
        tables[axis] = tabulate_phases(crystal, &waves, axis);
    }
    double sum = 0;
    for (int wave = 0; pw_sphere_next(&waves); wave++) {
        const double g2 = pw_dot(waves.point, waves.point);
        if (g2 == 0) {
            break;
        }
        if (wave % parts == part) {
            const double weight = exp(-g2 / (4 * splitting * splitting)) / g2;
            sum += weight * structure_squared(crystal, &waves, tables);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        free(tables[axis]);
    }
    return 4 * M_PI / cell->volume * sum;
}

double pw_energy_ewald(const pw_crystal *crystal, int part, int parts) {
    const double volume = crystal->cell.volume;
    // Without the first factor the sums have equally many terms, but a short-range one costs more.
    const double splitting =
        1.5 * sqrt(M_PI) * pow(crystal->atom_count / (volume * volume), 1.0 / 6);

    double self = 0;
    for (int atom = 0; atom < crystal->atom_count; atom++) {
        self += splitting / sqrt(M_PI) * charge_of(crystal, atom) * charge_of(crystal, atom);
    }
    const double charge = pw_crystal_electrons(crystal);
    const double background = M_PI * charge * charge / (2 * volume * splitting * splitting);
    return short_range_sum(crystal, splitting, part, parts) +
           long_range_sum(crystal, splitting, part, parts) - (self + background) / parts;
}

double pw_energy_core(const pw_crystal *crystal) {
    double sum = 0;
    for (int atom = 0; atom < crystal->atom_count; atom++) {
        sum += pw_pseudo_core(&crystal->species[crystal->atoms[atom].species]);
    }
    return pw_crystal_electrons(crystal) / crystal->cell.volume * sum;
}
