#include "miniapp/solver/mixing.h"

#include "miniapp/base/phases.h"
#include "miniapp/base/traffic.h"
#include "offload/buffer.h"

#include <float.h>

// A model of how the electrons screen a change of density. Without it, long waves overshoot.
static const double dielectric_constant = 6;
static const double screening_g2 = 0.6;

// Keeps the weights bounded where residuals are nearly dependent.
static const double regularisation = 1e-10;

pw_mixer pw_mixer_create(const pw_grid *grid) {
    const size_t ring = (size_t)PW_MIXING_DEPTH * grid->modes;
    return (pw_mixer){
        .residuals = sd_buffer_alloc(ring, sizeof(sd_complex)),
        .proposals = sd_buffer_alloc(ring, sizeof(sd_complex)),
    };
}

void pw_mixer_destroy(pw_mixer *mixer) {
    sd_buffer_free(mixer->residuals);
    sd_buffer_free(mixer->proposals);
}

static void record_step(const pw_grid *grid, const sd_complex *input, const sd_complex *output,
                        sd_complex *residual, sd_complex *proposal) {
    const int modes = grid->modes;
    const double *g2 = grid->g2;
#pragma omp target teams distribute parallel for
    for (int mode = 0; mode < modes; mode++) {
        const sd_complex old = input[mode];
        const sd_complex change = {output[mode].re - old.re, output[mode].im - old.im};
        const double x = fmax(g2[mode], 0) / screening_g2;
        const double damping = (1 / dielectric_constant + x) / (1 + x);
        residual[mode] = change;
        proposal[mode] = (sd_complex){old.re + damping * change.re, old.im + damping * change.im};
    }
}

// Minimises w' B w with the weights summing to 1, so w is proportional to the solution of B w = 1.
// B is positive definite, so the elimination needs no pivoting.
static void find_weights(const pw_mixer *mixer, int count, double weights[PW_MIXING_DEPTH]) {
    double matrix[PW_MIXING_DEPTH][PW_MIXING_DEPTH];
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            matrix[i][j] = mixer->products[i][j];
        }
        matrix[i][i] = matrix[i][i] * (1 + regularisation) + DBL_EPSILON * DBL_EPSILON;
        weights[i] = 1;
    }
    for (int pivot = 0; pivot < count; pivot++) {
        for (int row = 0; row < count; row++) {
            const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = pivot; column < count; column++) {
                matrix[row][column] -= factor * matrix[pivot][column];
            }
            weights[row] -= factor * weights[pivot];
        }
    }

    double sum = 0;
    for (int i = 0; i < count; i++) {
        weights[i] /= matrix[i][i];
        sum += weights[i];
    }
    for (int i = 0; i < count; i++) {
        weights[i] /= sum;
    }
}

static void combine(const double *proposals, size_t length, int count, const double *weights,
                    double *density) {
#pragma omp target teams distribute parallel for map(to : weights[0 : count])
    for (size_t i = 0; i < length; i++) {
        double sum = 0;
        for (int step = 0; step < count; step++) {
            sum += weights[step] * proposals[step * length + i];
        }
        density[i] = sum;
    }
}

double pw_mixer_mix(pw_mixer *mixer, pw_grid *grid, sd_complex *input, const sd_complex *output) {
    const size_t modes = grid->modes;
    const int newest = mixer->steps++ % PW_MIXING_DEPTH;
    const int count = mixer->steps < PW_MIXING_DEPTH ? mixer->steps : PW_MIXING_DEPTH;
    sd_complex *residual = mixer->residuals + newest * modes;
    record_step(grid, input, output, residual, mixer->proposals + newest * modes);

    double *products = mixer->products[newest];
    for (int step = 0; step < count; step++) {
        products[step] = pw_grid_hartree(grid, residual, mixer->residuals + step * modes);
    }
    pw_require_finite_on_host(products, count, "the density residual");
    // Ranks that differed in the last bit could disagree on when to stop, and hang.
    pw_broadcast_on_host(sd_world(), products, count * sizeof *products);
    for (int step = 0; step < count; step++) {
        mixer->products[step][newest] = products[step];
    }

    double weights[PW_MIXING_DEPTH];
    find_weights(mixer, count, weights);
    combine((const double *)mixer->proposals, 2 * modes, count, weights, (double *)input);
    pw_require_finite((const double *)input, 2 * modes, "the mixed density");
    return products[newest];
}
