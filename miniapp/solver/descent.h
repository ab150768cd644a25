// Lowers the energy of every band at once, each by its own preconditioned conjugate gradients.
//
// The bands start as the eigenvectors of H in their span, and move at right angles to that span.
// They then disturb one another only in second order, and need no dense eigenproblem on the way.
#ifndef PW_SOLVER_DESCENT_H
#define PW_SOLVER_DESCENT_H

#include "miniapp/solver/hamiltonian.h"
#include "miniapp/solver/subspace.h"

typedef struct {
    const pw_hamiltonian *hamiltonian;
    pw_subspace *subspace;
    int occupied; // only these must converge

    // Blocks of one size.
    sd_matrix span;  // where the bands start
    sd_matrix bands; // where they end, no longer orthonormal
    sd_matrix image; // H times the bands, at the start and at the end
    sd_matrix residuals;
    sd_matrix directions;
    sd_matrix scratch;

    // Host arrays with an entry for each band.
    double *eigenvalues; // Rayleigh quotients, at the start and at the end
    const double *kinetic_energies;
} pw_descent;

typedef struct {
    int iterations;
    int products; // of the Hamiltonian with one band
} pw_effort;

// Goes on until the occupied bands' residuals are within `tolerance`, but only for a few
// iterations. Adds to `effort`. If that is still nothing, all bands take at least one step.
void pw_descend(const pw_descent *descent, double tolerance, pw_effort *effort);

// For bands that are orthonormal again. Sets their eigenvalues, and returns the largest residual of
// an occupied one.
double pw_descent_judge(const pw_descent *descent);

#endif
