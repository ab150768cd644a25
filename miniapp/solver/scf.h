// The self-consistent field loop: density -> potential -> bands -> density.
#ifndef PW_SOLVER_SCF_H
#define PW_SOLVER_SCF_H

#include "interop/exchange.h"
#include "interop/stream.h"
#include "miniapp/physics/energy.h"
#include "miniapp/physics/problem.h"

#include <stdint.h>

// The state after a step. It is the same on every rank, but for the times.
typedef struct {
    int steps;
    bool converged;
    double energy[PW_ENERGY_TERMS];
    double residual;      // the Hartree energy of the density residual
    double band_residual; // the largest |H psi - e psi| of an occupied band
    int band_iterations;
    double step_seconds;
    double *eigenvalues; // the occupied ones of each k-point; release them with free()

    // Products of the Hamiltonian with a band, times its plane waves, per second.
    // The first step is warm-up, and counts only if it is the only one.
    double figure_of_merit;

    uint64_t digest; // of the energies, eigenvalues and density; set at the end
} pw_result;

typedef struct {
    double tolerance;
    int most_steps;
    int pools;
    sd_transport transport;
    void (*after_step)(const pw_result *result);
} pw_scf_controls;

pw_result pw_scf_solve(const pw_problem *problem, const pw_scf_controls *controls,
                       sd_stream *stream);

#endif
