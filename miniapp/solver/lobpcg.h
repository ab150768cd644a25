// The lowest eigenpairs of a Hamiltonian, by the locally optimal block preconditioned conjugate
// gradient method (Knyazev 2001).
//
// Each iteration takes the best bands from the span of [X P W]: the current bands, the last steps
// and the preconditioned residuals. That basis is kept orthonormal, so the small eigenproblem is a
// standard one and stays well posed. A converged band stays in X but adds nothing to P or W.
#ifndef PW_SOLVER_LOBPCG_H
#define PW_SOLVER_LOBPCG_H

#include "miniapp/solver/hamiltonian.h"
#include "miniapp/solver/subspace.h"

typedef struct {
    sd_group pool;
    int bands;
    int occupied; // only these must converge
    pw_subspace subspace;
    sd_matrix basis;     // [X P W]
    sd_matrix image;     // H [X P W]
    sd_matrix new_image; // H X, until the steps are taken; applying H overwrites it
    double *projected;

    // The columns of P and W.
    int steps;
    int residuals;

    // Device buffers with an entry for each band.
    double *eigenvalues;
    double *kinetic_energies;
    int *active; // the unconverged bands
    int active_count;
} pw_lobpcg;

typedef struct {
    int iterations;
    int products;    // of the Hamiltonian with one band
    double residual; // the largest |H psi - e psi| of an occupied band
} pw_lobpcg_outcome;

// The solver borrows the spare memory of `fft`, which needs room for this many doubles.
size_t pw_lobpcg_spare_doubles(const pw_problem *problem, const pw_layout *layout);

pw_lobpcg pw_lobpcg_create(const pw_problem *problem, const pw_layout *layout, sd_stream *stream,
                           const pw_wave_fft *fft);
void pw_lobpcg_destroy(pw_lobpcg *solver);

// Improves `bands` at least once, and then until the residual is within `tolerance` or
// `most_iterations` are done. Leaves their eigenvalues and kinetic energies in the host copies.
pw_lobpcg_outcome pw_lobpcg_solve(pw_lobpcg *solver, const pw_hamiltonian *hamiltonian,
                                  sd_matrix bands, double tolerance, int most_iterations);

#endif
