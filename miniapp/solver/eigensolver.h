// The lowest eigenpairs of a Hamiltonian. Each cycle has three parts:
//
//   1. Diagonalise H in the span of the bands.
//   2. Lower each band's energy by a few steps out of that span; see descent.h.
//   3. Make them orthonormal again, by a Cholesky factor.
//
// A self-consistency step usually needs one cycle, and so one dense eigenproblem. The scheme is
// a projected preconditioned conjugate gradient method (Vecharynski, Yang and Pask 2015), with
// blocks of one band.
#ifndef PW_SOLVER_EIGENSOLVER_H
#define PW_SOLVER_EIGENSOLVER_H

#include "miniapp/solver/descent.h"

enum {
    PW_WORK_BLOCKS = 5,
    PW_GUESS_BLOCKS = 2, // the first span has this many trial functions for each band
};

typedef struct {
    const pw_problem *problem;
    pw_subspace subspace;
    sd_matrix work;

    // Host arrays with an entry for each band.
    double *eigenvalues;
    double *kinetic_energies;
} pw_eigensolver;

typedef struct {
    double tolerance; // for |H psi - e psi| of the occupied bands
    int most_iterations;
    bool from_guess; // the bands hold nothing yet
} pw_eigen_request;

typedef struct {
    pw_effort effort;
    double residual; // the largest of an occupied band
} pw_eigen_outcome;

pw_eigensolver pw_eigensolver_create(const pw_problem *problem, const pw_layout *layout,
                                     sd_stream *stream);
void pw_eigensolver_destroy(pw_eigensolver *solver);

// Improves the orthonormal `bands` at least once, and then as asked. Leaves their eigenvalues and
// kinetic energies in the solver.
pw_eigen_outcome pw_eigensolver_run(pw_eigensolver *solver, const pw_hamiltonian *hamiltonian,
                                    sd_matrix bands, pw_eigen_request request);

#endif
