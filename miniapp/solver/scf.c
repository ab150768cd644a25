#include "miniapp/solver/scf.h"

#include "miniapp/base/phases.h"
#include "miniapp/base/traffic.h"
#include "miniapp/solver/electrons.h"
#include "miniapp/solver/guess.h"
#include "miniapp/solver/mixing.h"
#include "miniapp/solver/potential.h"
#include "offload/buffer.h"
#include "offload/errors.h"
#include "offload/random.h"
#include "offload/shake.h"
#include "offload/timer.h"

#include <string.h>

enum {
    ITERATIONS_FROM_GUESS = 40,
    ITERATIONS_PER_STEP = 24,
};

static const double loosest_band_tolerance = 3e-2;

typedef struct {
    const pw_problem *problem;
    pw_grid grid;
    pw_potential potential;
    pw_mixer mixer;
    pw_electrons *electrons;
    sd_complex *input;  // the density that makes the potential
    sd_complex *output; // the density of the bands
    double *output_field;
} scf_state;

static scf_state create_state(const pw_problem *problem, int pools, sd_stream *stream) {
    scf_state state = {.problem = problem, .grid = pw_grid_create(problem, stream)};
    state.potential = pw_potential_create(&state.grid, &problem->crystal);
    state.mixer = pw_mixer_create(&state.grid);
    state.electrons = pw_electrons_create(problem, pools, stream);
    state.input = pw_grid_alloc_spectrum(&state.grid);
    state.output = pw_grid_alloc_spectrum(&state.grid);
    state.output_field = pw_grid_alloc_field(&state.grid);
    pw_grid_sum_over_atoms(&state.grid, &problem->crystal, pw_guess_density, state.input);
    return state;
}

static void destroy_state(scf_state *state) {
    sd_buffer_free(state->input);
    sd_buffer_free(state->output);
    sd_buffer_free(state->output_field);
    pw_electrons_destroy(state->electrons);
    pw_mixer_destroy(&state->mixer);
    pw_potential_destroy(&state->potential);
    pw_grid_destroy(&state->grid);
}

// The band residual whose error in the density is about as large as `density_residual`.
static double band_residual_like(const pw_problem *problem, double density_residual) {
    return sqrt(density_residual / (2 * problem->occupied));
}

// The Kohn-Sham energy of the bands themselves, whose error is of second order in theirs.
static void evaluate_energy(scf_state *state, const pw_band_summary *bands, double *energy) {
    pw_potential_energies(&state->potential, &state->grid, state->output_field, state->output,
                          energy);
    energy[PW_KINETIC] = bands->kinetic;
    // The eigenvalues are the bands' whole energies, so what is left of them is the nonlocal part.
    const double local =
        pw_grid_integral(&state->grid, state->output_field, state->potential.total);
    energy[PW_NONLOCAL] = bands->eigenvalue_sum - bands->kinetic - local;
    energy[PW_TOTAL] = 0;
    for (int term = 0; term < PW_TOTAL; term++) {
        energy[PW_TOTAL] += energy[term];
    }
    pw_require_finite_on_host(energy, PW_ENERGY_TERMS, "the energy");
    pw_broadcast_on_host(sd_world(), energy, PW_ENERGY_TERMS * sizeof *energy);
}

// Returns the work done, as the figure of merit counts it.
static double take_step(scf_state *state, double tolerance, pw_result *result) {
    const bool first = result->steps == 0;
    pw_phase_begin_step(++result->steps);

    pw_phase_switch(PW_PHASE_POTENTIAL);
    pw_potential_update(&state->potential, &state->grid, state->input);

    // Bands need only be as good as the next density is likely to be.
    const double expected = first ? INFINITY : fmax(result->residual / 50, tolerance / 2);
    const pw_eigen_request request = {
        .tolerance = fmin(band_residual_like(state->problem, expected), loosest_band_tolerance),
        .most_iterations = first ? ITERATIONS_FROM_GUESS : ITERATIONS_PER_STEP,
        .from_guess = first,
    };
    const pw_band_summary bands =
        pw_electrons_solve(state->electrons, state->potential.total, request, state->output_field,
                           result->eigenvalues);

    pw_phase_switch(PW_PHASE_DENSITY);
    pw_grid_to_spectrum(&state->grid, state->output_field, state->output);
    pw_require_finite((double *)state->output, 2 * (size_t)state->grid.modes, "the density");

    pw_phase_switch(PW_PHASE_ENERGY);
    evaluate_energy(state, &bands, result->energy);

    pw_phase_switch(PW_PHASE_MIXING);
    result->residual = pw_mixer_mix(&state->mixer, &state->grid, state->input, state->output);
    result->band_residual = bands.residual;
    result->band_iterations = bands.iterations;
    const bool converged = result->residual <= tolerance &&
                           bands.residual <= band_residual_like(state->problem, tolerance);
    // Asking all ranks keeps the first from reporting a step in which another has met a NaN.
    pw_phase_switch(PW_PHASE_MPI);
    result->converged = sd_group_max(sd_world(), !converged) == 0;
    return bands.work;
}

static uint64_t digest_doubles(uint64_t digest, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        digest = sd_random_bits(digest, bits);
    }
    return digest;
}

static uint64_t digest_result(const scf_state *state, const pw_result *result) {
    const size_t eigenvalues = (size_t)state->problem->kpoint_count * state->problem->occupied;
    sd_buffer_download(state->output_field, state->grid.points * sizeof(double));
    uint64_t digest = digest_doubles(0, result->energy, PW_ENERGY_TERMS);
    digest = digest_doubles(digest, result->eigenvalues, eigenvalues);
    return digest_doubles(digest, state->output_field, state->grid.points);
}

pw_result pw_scf_solve(const pw_problem *problem, const pw_scf_controls *controls,
                       sd_stream *stream) {
    pw_traffic_start(controls->transport);
    scf_state state = create_state(problem, controls->pools, stream);
    const size_t eigenvalues = (size_t)problem->kpoint_count * problem->occupied;
    pw_result result = {.eigenvalues = sd_host_alloc(eigenvalues, sizeof(double))};
    result.energy[PW_EWALD] = pw_energy_ewald(&problem->crystal, sd_world().rank, sd_world().size);
    pw_sum_on_host(sd_world(), &result.energy[PW_EWALD], 1);
    result.energy[PW_PSP_CORE] = pw_energy_core(&problem->crystal);

    double counted_work = 0;
    double counted_seconds = 0;
    while (!result.converged && result.steps < controls->most_steps) {
        if (result.steps == 1) {
            counted_work = 0;
            counted_seconds = 0;
        }
        const double start = sd_seconds();
        counted_work += take_step(&state, controls->tolerance, &result);
        result.step_seconds = sd_seconds() - start;
        counted_seconds += result.step_seconds;
        result.figure_of_merit = counted_work / counted_seconds;
        controls->after_step(&result);
        // A rank that ran ahead and failed would cut off the first rank's report of this step.
        pw_broadcast_on_host(sd_world(), &result.steps, sizeof result.steps);
        sd_shake_next_round();
    }

    pw_phase_switch(PW_PHASE_SETUP);
    result.digest = digest_result(&state, &result);
    destroy_state(&state);
    pw_traffic_stop();
    return result;
}
