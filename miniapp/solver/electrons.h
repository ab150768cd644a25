// The bands of this pool's k-points: solving for them in a potential, and summing over them.
#ifndef PW_SOLVER_ELECTRONS_H
#define PW_SOLVER_ELECTRONS_H

#include "miniapp/solver/eigensolver.h"

typedef struct pw_electrons pw_electrons;

// Sums and extremes over all k-points, the same on every rank.
typedef struct {
    double kinetic;
    double eigenvalue_sum;
    double residual; // the largest of an occupied band
    int iterations;  // the most that a k-point took
    double work;     // products of the Hamiltonian with a band, times its plane waves
} pw_band_summary;

pw_electrons *pw_electrons_create(const pw_problem *problem, int pools, sd_stream *stream);
void pw_electrons_destroy(pw_electrons *electrons);

// Converges the bands in the field `potential`, as `request` says. Writes their density to the
// field `density`, and each k-point's occupied eigenvalues to the host array `eigenvalues`.
pw_band_summary pw_electrons_solve(pw_electrons *electrons, const double *potential,
                                   pw_eigen_request request, double *density, double *eigenvalues);

#endif
