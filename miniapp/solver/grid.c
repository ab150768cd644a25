#include "miniapp/solver/grid.h"

#include "offload/buffer.h"

// The mode's coordinates in the reciprocal lattice.
static inline pw_vector mode_index(int mode, int size0, int size1, int size2) {
    const int half = size2 / 2 + 1;
    const int i0 = mode / half / size1;
    const int i1 = mode / half % size1;
    return (pw_vector){{
        2 * i0 > size0 ? i0 - size0 : i0,
        2 * i1 > size1 ? i1 - size1 : i1,
        mode % half,
    }};
}

static void describe_modes(pw_grid *grid, const pw_problem *problem) {
    const int modes = grid->modes;
    const int size0 = grid->size[0];
    const int size1 = grid->size[1];
    const int size2 = grid->size[2];
    const double volume = grid->volume;
    // The margin keeps the difference of two plane waves that lie just on the sphere.
    const double largest_g2 = 8 * problem->ecut * (1 + 1e-9);
    const pw_vector *reciprocal = problem->crystal.cell.reciprocal;
    double *g2 = grid->g2;
    double *metric = grid->metric;
#pragma omp target teams distribute parallel for map(to : reciprocal[0 : 3])
    for (int mode = 0; mode < modes; mode++) {
        const pw_vector index = mode_index(mode, size0, size1, size2);
        const pw_vector g = pw_combine(reciprocal, index);
        const bool has_opposite =
            2 * index.at[0] != size0 && 2 * index.at[1] != size1 && 2 * index.at[2] != size2;
        const bool kept = has_opposite && pw_dot(g, g) <= largest_g2;
        g2[mode] = kept ? pw_dot(g, g) : -1;

        // A stored mode also stands for -G, except in the plane that holds both.
        const double copies = index.at[2] == 0 ? 1 : 2;
        const double weight = kept && mode > 0 ? copies * 2 * M_PI * volume / pw_dot(g, g) : 0;
        metric[2 * (size_t)mode] = weight;
        metric[2 * (size_t)mode + 1] = weight;
    }
    sd_buffer_download(g2, modes * sizeof *g2);
}

pw_grid pw_grid_create(const pw_problem *problem, sd_stream *stream) {
    const int *size = problem->grid;
    pw_grid grid = {
        .size = {size[0], size[1], size[2]},
        .points = size[0] * size[1] * size[2],
        .modes = size[0] * size[1] * (size[2] / 2 + 1),
        .volume = problem->crystal.cell.volume,
        .stream = stream,
        .fft = sd_fft_plan_box(stream, size),
    };
    grid.g2 = sd_buffer_alloc(grid.modes, sizeof(double));
    grid.metric = sd_buffer_alloc(grid.modes, sizeof(sd_complex));
    grid.scratch = pw_grid_alloc_spectrum(&grid);
    describe_modes(&grid, problem);
    return grid;
}

void pw_grid_destroy(pw_grid *grid) {
    sd_fft_destroy(grid->fft);
    sd_reducer_destroy(&grid->reducer);
    sd_buffer_free(grid->g2);
    sd_buffer_free(grid->metric);
    sd_buffer_free(grid->scratch);
}

double *pw_grid_alloc_field(const pw_grid *grid) {
    return sd_buffer_alloc(grid->points, sizeof(double));
}

sd_complex *pw_grid_alloc_spectrum(const pw_grid *grid) {
    return sd_buffer_alloc(grid->modes, sizeof(sd_complex));
}

void pw_grid_to_spectrum(const pw_grid *grid, const double *field, sd_complex *spectrum) {
    sd_fft_to_spectrum(grid->fft, field, spectrum);
    sd_stream_wait(grid->stream);

    const int modes = grid->modes;
    const double norm = 1.0 / grid->points;
    const double *g2 = grid->g2;
#pragma omp target teams distribute parallel for
    for (int mode = 0; mode < modes; mode++) {
        const double factor = g2[mode] < 0 ? 0 : norm;
        spectrum[mode] = (sd_complex){factor * spectrum[mode].re, factor * spectrum[mode].im};
    }
}

void pw_grid_to_field(const pw_grid *grid, const sd_complex *spectrum, double *field) {
    // C2R destroys its input.
    if (spectrum != grid->scratch) {
        sd_buffer_copy((double *)grid->scratch, (const double *)spectrum, 2 * (size_t)grid->modes);
    }
    sd_fft_from_spectrum(grid->fft, grid->scratch, field);
    sd_stream_wait(grid->stream);
}

double pw_grid_integral(pw_grid *grid, const double *a, const double *b) {
    return sd_reduce_dot(&grid->reducer, grid->points, a, b, NULL) * grid->volume / grid->points;
}

double pw_grid_hartree(pw_grid *grid, const sd_complex *a, const sd_complex *b) {
    return sd_reduce_dot(&grid->reducer, 2 * (size_t)grid->modes, (const double *)a,
                         (const double *)b, grid->metric);
}

static void add_species(const pw_grid *grid, const pw_crystal *crystal, int species,
                        const double *forms, sd_complex *spectrum) {
    const int modes = grid->modes;
    const int size0 = grid->size[0];
    const int size1 = grid->size[1];
    const int size2 = grid->size[2];
    const int atom_count = crystal->atom_count;
    const pw_atom *atoms = crystal->atoms;
#pragma omp target teams distribute parallel for map(to : atoms[0 : atom_count])
    for (int mode = 0; mode < modes; mode++) {
        if (forms[mode] == 0) {
            continue;
        }
        const pw_vector index = mode_index(mode, size0, size1, size2);
        sd_complex structure = {0, 0};
        for (int atom = 0; atom < atom_count; atom++) {
            if (atoms[atom].species == species) {
                const double phase = -2 * M_PI * pw_dot(index, atoms[atom].position);
                structure.re += cos(phase);
                structure.im += sin(phase);
            }
        }
        spectrum[mode].re += forms[mode] * structure.re;
        spectrum[mode].im += forms[mode] * structure.im;
    }
}

void pw_grid_sum_over_atoms(const pw_grid *grid, const pw_crystal *crystal,
                            double (*form)(const pw_pseudo *pseudo, double g2),
                            sd_complex *spectrum) {
    double *forms = sd_buffer_alloc(grid->modes, sizeof *forms);
    sd_buffer_zero((double *)spectrum, 2 * (size_t)grid->modes);
    for (int species = 0; species < crystal->species_count; species++) {
        for (int mode = 0; mode < grid->modes; mode++) {
            const double g2 = grid->g2[mode];
            forms[mode] = g2 < 0 ? 0 : form(&crystal->species[species], g2) / grid->volume;
        }
        sd_buffer_upload(forms, grid->modes * sizeof *forms);
        add_species(grid, crystal, species, forms, spectrum);
    }
    sd_buffer_free(forms);
}
