// The pruned transforms against sums over the grid, for each way of doing the columns.
#include "miniapp/fft/wave_fft.h"
#include "miniapp/input/structure.h"
#include "offload/testing.h"

#include <complex.h>
#include <omp.h>
#include <stdlib.h>

// Densities reach 1000, from phases of up to 400 radians that are each rounded to 6e-14.
static const double tolerance = 1e-10;

enum {
    BANDS = 7 // leaves a real band unpaired, and the lanes unequal
};

typedef struct {
    pw_problem problem;
    pw_basis basis;
    int slab;
    int points;
    double complex *phases; // exp(iGr), by wave and point
} system_under_test;

static double complex *tabulate_phases(const system_under_test *system) {
    const int *grid = system->problem.grid;
    const size_t points = system->points;
    double complex *phases = sd_host_alloc(system->basis.count * points, sizeof *phases);
    for (int wave = 0; wave < system->basis.count; wave++) {
        const int *g = system->basis.indices[wave];
        for (int point = 0; point < system->points; point++) {
            const int r[3] = {point / grid[2] / grid[1], point / grid[2] % grid[1],
                              point % grid[2]};
            double turns = 0;
            for (int axis = 0; axis < 3; axis++) {
                turns += (double)(g[axis] * r[axis]) / grid[axis];
            }
            phases[wave * points + point] = cexp(2 * M_PI * I * turns);
        }
    }
    return phases;
}

// What a stored coefficient is multiplied by.
static double scale_of(const system_under_test *system, int wave) {
    return system->basis.waves[wave].scale;
}

static double complex in_real_space(const system_under_test *system, const double complex *band,
                                    int point) {
    double complex sum = 0;
    for (int wave = 0; wave < system->basis.count; wave++) {
        const double complex phase = system->phases[(size_t)wave * system->points + point];
        sum += scale_of(system, wave) * band[wave] * phase;
    }
    return system->problem.real ? creal(sum) : sum;
}

// Also adds the band's share to `density`.
static void check_band(const system_under_test *system, const double *potential,
                       const double complex *band, const double complex *result, double *density) {
    const size_t points = system->points;
    double complex *product = sd_host_alloc(points, sizeof *product);
    for (int point = 0; point < system->points; point++) {
        const double complex value = in_real_space(system, band, point);
        product[point] = potential[point] * value;
        density[point] += creal(value * conj(value));
    }
    for (int wave = 0; wave < system->slab; wave++) {
        double complex sum = 0;
        for (size_t point = 0; wave < system->basis.count && point < points; point++) {
            sum += product[point] * conj(system->phases[wave * points + point]);
        }
        const double complex kinetic = system->basis.kinetic[2 * (size_t)wave] * band[wave];
        const double complex expected = scale_of(system, wave) * sum / system->points + kinetic;
        EXPECT_CLOSE(cabs(result[wave] - expected), 0, tolerance);
    }
    free(product);
}

static void check_block(const system_under_test *system, pw_wave_fft *fft, const pw_stick_map *map,
                        int bands) {
    const sd_matrix block = pw_layout_alloc_block(fft->layout, bands);
    const sd_matrix result = pw_layout_alloc_block(fft->layout, bands);
    double *potential = random_buffer(1, system->points);
    double *density = random_buffer(2, system->points);
    double *expected_density = random_buffer(2, system->points);
    pw_basis_randomise(&system->basis, block);
    pw_wave_fft_apply(fft, map, potential, block, result);
    pw_wave_fft_add_density(fft, map, 1, block, density);

    sd_buffer_download(block.data, sd_matrix_doubles(block) * sizeof(double));
    sd_buffer_download(result.data, sd_matrix_doubles(result) * sizeof(double));
    sd_buffer_download(density, system->points * sizeof *density);
    for (int band = 0; band < bands; band++) {
        check_band(system, potential, (double complex *)sd_matrix_columns(block, band, 1).data,
                   (double complex *)sd_matrix_columns(result, band, 1).data, expected_density);
    }
    for (int point = 0; point < system->points; point++) {
        EXPECT_CLOSE(density[point], expected_density[point], tolerance);
    }
    sd_buffer_free(block.data);
    sd_buffer_free(result.data);
    sd_buffer_free(potential);
    sd_buffer_free(density);
    sd_buffer_free(expected_density);
}

// `threads` replaces the back end's team size, unless it is 0.
static void test_grid(const int grid[3], bool real, int threads) {
    const pw_options options = {.reference = pw_case_find("h2o")};
    pw_crystal unit = pw_structure_read(&options);
    // The cutoff gives three plane waves across a cell. The copies fill half of a column, except
    // where the reference would take too long.
    const int copies = grid[0] < 6 || grid[0] > 256 ? 1 : grid[0] / 6;
    const pw_settings settings = {
        .ecut = 0.4,
        .supercell = {copies, 1, 1},
        .kgrid = {1, real ? 1 : 3, 1},
        .grid = {grid[0], grid[1], grid[2]},
    };
    system_under_test system = {.problem = pw_problem_create("h2o", &unit, &settings)};
    pw_layout layout = pw_layout_create(&system.problem, 1);
    system.basis = pw_basis_create(&system.problem, &layout, system.problem.kpoint_count - 1);
    system.slab = layout.slab;
    system.points = grid[0] * grid[1] * grid[2];
    system.phases = tabulate_phases(&system);

    const pw_fft_shape shape = pw_fft_shape_choose(&system.problem, &layout);
    pw_stick_map map = pw_stick_map_create(&system.problem, &shape, &system.basis);
    pw_wave_fft fft = pw_wave_fft_create(&layout, shape, BANDS);
    if (threads > 0) {
        fft.columns.teams = (sd_team_shape){.most_teams = 1, .threads = threads};
    }
    // Batches of different sizes share the padded box's zeros.
    check_block(&system, &fft, &map, 1);
    check_block(&system, &fft, &map, BANDS);
    check_block(&system, &fft, &map, 1);

    pw_wave_fft_destroy(&fft);
    pw_stick_map_destroy(&map);
    free(system.phases);
    pw_basis_destroy(&system.basis);
    pw_layout_destroy(&layout);
    pw_problem_destroy(&system.problem);
    pw_crystal_free(&unit);
}

int main(int argc, char **argv) {
    sd_ranks_start(&argc, &argv);
    sd_platform_open();

    // A square has its root in every kind of stage.
    const int radices[] = {3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16};
    for (size_t i = 0; i < sizeof radices / sizeof *radices; i++) {
        const int radix = radices[i];
        EXPECT(pw_column_plan_exists(radix * radix) == PW_TEAM_COLUMNS);
        test_grid((int[]){radix * radix, 5, 6}, radix % 2 == 0, 0);
    }
    // Two and three stages, with tiles of 32 columns down to four.
    const int planned[] = {6, 8, 96, 125, 162, 486, 512};
    for (size_t i = 0; i < sizeof planned / sizeof *planned; i++) {
        EXPECT(pw_column_plan_exists(planned[i]) == PW_TEAM_COLUMNS);
        test_grid((int[]){planned[i], 5, 5}, i % 2 == 0, 0);
    }
    // Rows of several tiles, and a team that goes from one to the next, with barriers on a CPU too.
    const int threads = sd_platform_team_shape().threads > 1 ? 32 : omp_get_max_threads();
    test_grid((int[]){30, 7, 70}, false, threads);
    test_grid((int[]){125, 5, 37}, true, threads);

    const int left_to_library[] = {5, 34, 540};
    for (size_t i = 0; i < sizeof left_to_library / sizeof *left_to_library; i++) {
        EXPECT(!pw_column_plan_exists(left_to_library[i]));
        test_grid((int[]){left_to_library[i], 5, 5}, i % 2 == 0, 0);
    }
    sd_ranks_stop();
    return 0;
}
