#include "miniapp/solver/blocks.h"

#include "miniapp/solver/layout.h"
#include "miniapp/solver/phases.h"
#include "offload/buffer.h"
#include "offload/device.h"

#include <math.h>

// A thread that has one load in flight can't keep the memory busy. So a column is cut into strands,
// and a thread takes one element of each.
enum {
    STRANDS = 4
};

static void count_passes(sd_matrix block, int passes) {
    pw_phase_count(0, (double)passes * (double)sd_matrix_doubles(block) * sizeof(double));
}

void pw_block_multiply(sd_stream *stream, sd_operation operation, double alpha, sd_matrix a,
                       sd_matrix b, double beta, sd_matrix c) {
    sd_gemm(stream, operation, alpha, a, b, beta, c);
    const double results = (double)c.rows * c.columns;
    const double inputs = (double)b.rows * (c.rows + c.columns);
    const double elements = inputs + (beta == 0 ? 1 : 2) * results;
    pw_phase_count(2 * results * b.rows * c.scalar * c.scalar,
                   elements * c.scalar * sizeof(double));
}

void pw_block_copy(double *target, sd_matrix source) {
    sd_buffer_copy(target, source.data, sd_matrix_doubles(source));
    count_passes(source, 2);
}

void pw_block_scale_columns(sd_matrix block, const double *factors) {
    const size_t rows = sd_matrix_pitch(block);
    const size_t strand = (rows + STRANDS - 1) / STRANDS;
    const size_t count = strand * block.columns;
    double *data = block.data;
    const int teams = sd_device_teams(count);
#pragma omp target teams distribute parallel for num_teams(teams)
    for (size_t i = 0; i < count; i++) {
        const size_t first = i % strand;
        const double factor = factors[i / strand];
        double *column = data + i / strand * rows;
        double values[STRANDS];
        for (int k = 0; k < STRANDS; k++) {
            const size_t row = first + k * strand;
            values[k] = row < rows ? column[row] : 0;
        }
        for (int k = 0; k < STRANDS; k++) {
            const size_t row = first + k * strand;
            if (row < rows) {
                column[row] = factor * values[k];
            }
        }
    }
    count_passes(block, 2);
}

_Static_assert(2 * PW_SLAB_MULTIPLE % STRANDS == 0, "a band is a whole number of strands");

void pw_block_residuals(pw_eigenpairs pairs, double *residuals) {
    const size_t rows = sd_matrix_pitch(pairs.bands);
    const size_t strand = rows / STRANDS;
    const size_t count = strand * pairs.bands.columns;
    const double *eigenvalues = pairs.eigenvalues;
    const double *bands = pairs.bands.data;
    const double *image = pairs.image;
    const int teams = sd_device_teams(count);
#pragma omp target teams distribute parallel for num_teams(teams)
    for (size_t i = 0; i < count; i++) {
        const size_t first = i / strand * rows + i % strand;
        const double eigenvalue = eigenvalues[i / strand];
        double values[STRANDS];
        for (int k = 0; k < STRANDS; k++) {
            values[k] = image[first + k * strand] - eigenvalue * bands[first + k * strand];
        }
        for (int k = 0; k < STRANDS; k++) {
            residuals[first + k * strand] = values[k];
        }
    }
    count_passes(pairs.bands, 3);
}

// The preconditioner of Teter, Payne and Allan (1989) damps the plane waves whose kinetic energy is
// well above the band's. A thread takes a whole coefficient, whose two parts share the factor.
void pw_block_precondition(pw_eigenpairs pairs, const int *chosen, const double *kinetic,
                           const double *energies, sd_matrix target) {
    const size_t rows = sd_matrix_pitch(target) / 2;
    const size_t count = rows * target.columns;
    const double *eigenvalues = pairs.eigenvalues;
    const sd_complex *bands = (const sd_complex *)pairs.bands.data;
    const sd_complex *image = (const sd_complex *)pairs.image;
    sd_complex *result = (sd_complex *)target.data;
    const int teams = sd_device_teams(count);
#pragma omp target teams distribute parallel for num_teams(teams)
    for (size_t i = 0; i < count; i++) {
        const size_t row = i % rows;
        const int band = chosen[i / rows];
        const sd_complex x = bands[band * rows + row];
        const sd_complex hx = image[band * rows + row];
        const double eigenvalue = eigenvalues[band];
        // The floor is for a band that is nearly constant in space.
        const double ratio = kinetic[2 * row] / (1.5 * fmax(energies[band], 0.05));
        const double polynomial = 27 + ratio * (18 + ratio * (12 + 8 * ratio));
        const double damping = polynomial / (polynomial + 16 * ratio * ratio * ratio * ratio);
        result[i] = (sd_complex){damping * (hx.re - eigenvalue * x.re),
                                 damping * (hx.im - eigenvalue * x.im)};
    }
    count_passes(target, 3);
}
