#include "miniapp/solver/blocks.h"

#include "interop/cholesky.h"
#include "miniapp/base/layout.h"
#include "miniapp/base/phases.h"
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

void pw_block_divide(sd_stream *stream, sd_matrix block, sd_matrix factor) {
    sd_cholesky_divide(stream, block, factor);
    pw_phase_count((double)sd_matrix_doubles(block) * block.columns * block.scalar, 0);
    count_passes(block, 2);
}

void pw_block_copy(double *target, sd_matrix source) {
    sd_buffer_copy(target, source.data, sd_matrix_doubles(source));
    count_passes(source, 2);
}

_Static_assert(2 * PW_SLAB_MULTIPLE % STRANDS == 0, "a band is a whole number of strands");

void pw_block_add(double *target, sd_matrix a, double scale, const double *factors,
                  const double *b) {
    const int columns = a.columns;
    const size_t rows = sd_matrix_pitch(a);
    const size_t strand = rows / STRANDS;
    const size_t count = strand * columns;
    const double *base = a.data;
    const int teams = sd_device_teams(count);
#pragma omp target teams distribute parallel for num_teams(teams) map(to : factors[0 : columns])
    for (size_t i = 0; i < count; i++) {
        const size_t first = i / strand * rows + i % strand;
        const double factor = scale * factors[i / strand];
        double values[STRANDS];
        for (int k = 0; k < STRANDS; k++) {
            values[k] = base[first + k * strand] + factor * b[first + k * strand];
        }
        for (int k = 0; k < STRANDS; k++) {
            target[first + k * strand] = values[k];
        }
    }
    count_passes(a, 3);
}

// The preconditioner of Teter, Payne and Allan (1989) damps the plane waves whose kinetic energy is
// well above the band's. A thread takes a whole coefficient, whose two parts share the factor.
void pw_block_precondition(sd_matrix residuals, const double *kinetic, const double *energies,
                           double *target) {
    const int columns = residuals.columns;
    const size_t rows = sd_matrix_pitch(residuals) / 2;
    const size_t count = rows * columns;
    const sd_complex *source = (const sd_complex *)residuals.data;
    sd_complex *result = (sd_complex *)target;
    const int teams = sd_device_teams(count);
#pragma omp target teams distribute parallel for num_teams(teams) map(to : energies[0 : columns])
    for (size_t i = 0; i < count; i++) {
        const sd_complex residual = source[i];
        // The floor is for a band that is nearly constant in space.
        const double ratio = kinetic[2 * (i % rows)] / fmax(energies[i / rows], 0.05);
        const double polynomial = 27 + ratio * (18 + ratio * (12 + 8 * ratio));
        const double damping = polynomial / (polynomial + 16 * ratio * ratio * ratio * ratio);
        result[i] = (sd_complex){damping * residual.re, damping * residual.im};
    }
    count_passes(residuals, 2);
}
