// The closed forms against their definitions, and against known constants.
#include "miniapp/physics/energy.h"
#include "miniapp/physics/problem.h"
#include "miniapp/physics/xc.h"
#include "offload/testing.h"

static double spherical_bessel(int l, double x) {
    const double j0 = sin(x) / x;
    const double j1 = (j0 - cos(x)) / x;
    const double values[3] = {j0, j1, 3 * j1 / x - j0};
    return values[l];
}

// The integrand is smooth and even in r, so the midpoint rule is exact to rounding.
static double projector_integral(int l, int n, double radius, double q) {
    const double power = l + 2 * n + 1.5;
    const double step = radius / 20;
    double sum = 0;
    for (int i = 0; i < 300; i++) {
        const double r = (i + 0.5) * step;
        const double projector = M_SQRT2 * pow(r, l + 2 * n) * exp(-r * r / (2 * radius * radius)) /
                                 (pow(radius, power) * sqrt(tgamma(power)));
        sum += 4 * M_PI * r * r * spherical_bessel(l, q * r) * projector * step;
    }
    return sum;
}

// By the addition theorem, the sum over m gives the Legendre polynomial of the angle.
static void test_projectors(int l, int n) {
    const double radius = 0.6;
    const pw_vector p = {{0.3, -1.1, 2.0}};
    const pw_vector q = {{1.7, 0.9, 0.4}};
    const double norm = pw_projector_norm(l, n, radius);
    double sum = 0;
    for (int m = 0; m <= 2 * l; m++) {
        sum += pw_projector_shape(l, m, n, radius, p) * pw_projector_shape(l, m, n, radius, q);
    }
    const double cosine = pw_dot(p, q) / (pw_length(p) * pw_length(q));
    const double legendre[3] = {1, cosine, (3 * cosine * cosine - 1) / 2};
    const double radial = projector_integral(l, n, radius, pw_length(p)) *
                          projector_integral(l, n, radius, pw_length(q));
    EXPECT_CLOSE(norm * norm * sum, (2 * l + 1) / (4 * M_PI) * legendre[l] * radial, 1e-12);
}

static void test_xc_potential_is_the_derivative(double density) {
    const double above = density * (1 + 1e-5);
    const double below = density * (1 - 1e-5);
    const double change = above * pw_xc_at(above).energy - below * pw_xc_at(below).energy;
    EXPECT_CLOSE(pw_xc_at(density).potential, change / (above - below), 1e-9);
}

static pw_crystal unit_charge_in(const pw_vector edges[3], pw_atom *atom) {
    return (pw_crystal){
        .cell = pw_cell_from_edges(edges),
        .atom_count = 1,
        .atoms = atom,
        .species_count = 1,
        .species = {{.charge = 1}},
    };
}

// The simple cubic Wigner lattice, also in a skewed, left-handed cell and as a supercell.
static void test_ewald(void) {
    const double madelung = -2.837297479480620 / 2;
    pw_atom atom = {{{0.1, 0.2, 0.3}}, 0};
    const pw_crystal cubic =
        unit_charge_in((pw_vector[]){{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, &atom);
    const pw_crystal skewed =
        unit_charge_in((pw_vector[]){{{3, 1, 0}}, {{1, 0, 0}}, {{-2, 4, 1}}}, &atom);
    pw_crystal repeated = pw_crystal_repeated(&skewed, (int[]){3, 1, 2});
    EXPECT_CLOSE(pw_energy_ewald(&cubic, 0, 1), madelung, 1e-13);
    EXPECT_CLOSE(pw_energy_ewald(&skewed, 0, 1), madelung, 1e-13);
    EXPECT_CLOSE(pw_energy_ewald(&repeated, 0, 1) / 6, madelung, 1e-13);
    pw_crystal_free(&repeated);
}

// The grid averages cos(2 pi k.R) to 1 where R is a multiple of it, and to 0 elsewhere.
static void test_kpoints(int trial) {
    pw_atom atom = {0};
    pw_crystal crystal =
        unit_charge_in((pw_vector[]){{{5, 0, 0}}, {{0, 5, 0}}, {{0, 0, 5}}}, &atom);
    crystal.species[0].charge = 2;
    pw_settings settings = {.ecut = 2, .supercell = {1, 1, 1}};
    pw_vector offset;
    bool multiple = true;
    for (int axis = 0; axis < 3; axis++) {
        settings.kgrid[axis] = random_between(trial, axis, 1, 4);
        const int cells = random_between(trial, 3 + axis, 0, 4);
        offset.at[axis] = cells;
        multiple = multiple && cells % settings.kgrid[axis] == 0;
    }
    pw_problem problem = pw_problem_create("test", &crystal, &settings);
    EXPECT(problem.kpoint_count == pw_problem_sizes(&crystal, &settings).kpoints);
    EXPECT(pw_length(problem.kpoints[0].position) == 0);
    double mean = 0;
    for (int k = 0; k < problem.kpoint_count; k++) {
        const pw_kpoint *kpoint = &problem.kpoints[k];
        mean += kpoint->weight * cos(2 * M_PI * pw_dot(kpoint->position, offset));
    }
    EXPECT_CLOSE(mean, multiple, 1e-14);
    pw_problem_destroy(&problem);
}

int main(void) {
    for (int l = 0; l < PW_CHANNELS; l++) {
        for (int n = 0; n < PW_RADIAL_PROJECTORS; n++) {
            test_projectors(l, n);
        }
    }
    for (int exponent = -12; exponent <= 2; exponent++) {
        test_xc_potential_is_the_derivative(pow(10, exponent));
    }
    test_ewald();
    for (int trial = 0; trial < 60; trial++) {
        test_kpoints(trial);
    }
    return 0;
}
