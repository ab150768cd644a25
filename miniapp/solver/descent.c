#include "miniapp/solver/descent.h"

#include "miniapp/solver/blocks.h"
#include "offload/errors.h"

#include <stdlib.h>

// With large residuals the bands soon disturb one another, and H must be diagonalised again.
static const double far_residual = 0.1;

enum {
    ITERATIONS_WHEN_FAR = 2,
    MOST_ITERATIONS = 6,
    MOST_DOTS = 4, // that are needed at one time
};

// Making the bands orthonormal again adds a little to their residuals.
static const double margin = 0.8;

// A residual below this is rounding error, and shows no way down.
static const double least_residual = 1e-14;

// What the iteration knows of one band x, with residual r and direction d.
typedef struct {
    double square;   // x . x
    double residual; // |r| / |x|
    double gradient; // r . (the preconditioned r), in the last iteration
} band_state;

// The bands from `first` on are active. Low ones converge soonest, and are then locked.
typedef struct {
    const pw_descent *descent;
    int first;
    int count;
    band_state *bands;
    double *dots[MOST_DOTS]; // host scratch for the active bands
} iteration_state;

static sd_matrix active(const iteration_state *state, sd_matrix block) {
    return sd_matrix_columns(block, state->first, state->count);
}

static double *measure(const iteration_state *state, int slot, sd_matrix a, sd_matrix b) {
    pw_subspace_dots(state->descent->subspace, active(state, a), active(state, b).data, NULL,
                     state->dots[slot]);
    return state->dots[slot];
}

// Returns the largest of an occupied band.
static double find_residuals(const iteration_state *state) {
    const pw_descent *descent = state->descent;
    pw_block_add(active(state, descent->residuals).data, active(state, descent->image), -1,
                 descent->eigenvalues + state->first, active(state, descent->bands).data);
    const double *squares = measure(state, 0, descent->residuals, descent->residuals);
    double largest = 0;
    for (int i = 0; i < state->count; i++) {
        band_state *band = &state->bands[state->first + i];
        band->residual = sqrt(squares[i] / band->square);
        if (state->first + i < descent->occupied) {
            largest = fmax(largest, band->residual);
        }
    }
    return largest;
}

static void lock_converged(iteration_state *state, double goal) {
    while (state->first < state->descent->occupied && state->bands[state->first].residual <= goal) {
        state->first++;
        state->count--;
    }
}

// The preconditioned residual outside the span, plus Fletcher and Reeves' share of the last one.
static void find_directions(const iteration_state *state, bool has_last) {
    const pw_descent *descent = state->descent;
    const sd_matrix steepest = has_last ? descent->scratch : descent->directions;
    pw_block_precondition(active(state, descent->residuals), descent->hamiltonian->basis->kinetic,
                          descent->kinetic_energies + state->first, active(state, steepest).data);
    pw_subspace_project_out(descent->subspace, descent->span, active(state, steepest));

    const double *gradients = measure(state, 0, descent->residuals, steepest);
    double *shares = state->dots[1];
    for (int i = 0; i < state->count; i++) {
        band_state *band = &state->bands[state->first + i];
        shares[i] = band->gradient > 0 ? fmax(gradients[i], 0) / band->gradient : 0;
        band->gradient = gradients[i];
    }
    if (has_last) {
        double *directions = active(state, descent->directions).data;
        pw_block_add(directions, active(state, steepest), 1, shares, directions);
    }
}

// The step that minimises (2 slope t + curvature t^2) / (1 + square t^2), which is how a unit
// band's energy changes. It goes no further than that band is long, or two could become one.
static double best_step(double slope, double curvature, double square) {
    const double root = sqrt(curvature * curvature + 4 * slope * slope * square);
    const double divisor = fmax(curvature + root, 2 * fabs(slope) * sqrt(square));
    return divisor > 0 ? -2 * slope / divisor : 0;
}

static void take_steps(const iteration_state *state) {
    const pw_descent *descent = state->descent;
    const sd_matrix directions = active(state, descent->directions);
    const sd_matrix products = active(state, descent->scratch);
    pw_hamiltonian_apply(descent->hamiltonian, directions, products);

    const double *squares = measure(state, 0, descent->directions, descent->directions);
    const double *energies = measure(state, 1, descent->directions, descent->scratch);
    const double *overlaps = measure(state, 2, descent->directions, descent->bands);
    double *steps = measure(state, 3, descent->directions, descent->residuals);
    for (int i = 0; i < state->count; i++) {
        band_state *band = &state->bands[state->first + i];
        double *eigenvalue = &descent->eigenvalues[state->first + i];
        const double slope = band->residual > least_residual ? steps[i] : 0;
        const double curvature = energies[i] - *eigenvalue * squares[i];
        const double step = best_step(slope, curvature, squares[i] / band->square);
        band->square += step * (2 * overlaps[i] + step * squares[i]);
        *eigenvalue += step * (2 * slope + step * curvature) / band->square;
        steps[i] = step;
    }

    const sd_matrix bands = active(state, descent->bands);
    const sd_matrix image = active(state, descent->image);
    pw_block_add(bands.data, bands, 1, steps, directions.data);
    pw_block_add(image.data, image, 1, steps, products.data);
}

static void iterate(iteration_state *state, double tolerance, pw_effort *effort) {
    const int occupied = state->descent->occupied;
    const int most = find_residuals(state) > far_residual ? ITERATIONS_WHEN_FAR : MOST_ITERATIONS;
    for (int iteration = 0; iteration < most; iteration++) {
        // The empty bands only keep the states above the gap in the span, so one step does for
        // them.
        if (iteration > 0) {
            state->count = occupied - state->first;
            find_residuals(state);
        }
        // Bands that ignored a new potential would fake its convergence.
        if (effort->iterations > 0) {
            lock_converged(state, margin * tolerance);
        }
        if (state->first == occupied) {
            return;
        }
        find_directions(state, iteration > 0);
        take_steps(state);
        effort->iterations++;
        effort->products += state->count;
    }
}

// All bands are active, and of unit length.
static iteration_state create_state(const pw_descent *descent) {
    const int count = descent->bands.columns;
    iteration_state state = {
        .descent = descent,
        .count = count,
        .bands = sd_host_alloc(count, sizeof(band_state)),
    };
    for (int slot = 0; slot < MOST_DOTS; slot++) {
        state.dots[slot] = sd_host_alloc(count, sizeof(double));
    }
    for (int band = 0; band < count; band++) {
        state.bands[band].square = 1;
    }
    return state;
}

static void destroy_state(iteration_state *state) {
    for (int slot = 0; slot < MOST_DOTS; slot++) {
        free(state->dots[slot]);
    }
    free(state->bands);
}

void pw_descend(const pw_descent *descent, double tolerance, pw_effort *effort) {
    iteration_state state = create_state(descent);
    pw_block_copy(descent->bands.data, descent->span);
    iterate(&state, tolerance, effort);
    destroy_state(&state);
}

double pw_descent_judge(const pw_descent *descent) {
    pw_subspace_dots(descent->subspace, descent->bands, descent->image.data, NULL,
                     descent->eigenvalues);
    iteration_state state = create_state(descent);
    const double largest = find_residuals(&state);
    destroy_state(&state);
    return largest;
}
