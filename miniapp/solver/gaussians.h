// Gaussians on atoms, times a harmonic, in the plane waves of a k-point. They are the projectors of
// the pseudopotential, and the orbitals of the first guess.
#ifndef PW_SOLVER_GAUSSIANS_H
#define PW_SOLVER_GAUSSIANS_H

#include "miniapp/base/basis.h"

typedef struct {
    pw_vector centre;
    int l;
    int m;
    int n; // of radial nodes
    double radius;
    double norm;
} pw_gaussian;

// One of unit length.
pw_gaussian pw_gaussian_on(const pw_crystal *crystal, const pw_atom *atom, int l, int m, int n,
                           double radius);

// Column j of `block` becomes the Gaussian list[j]. `list` is a device buffer.
void pw_gaussians_fill(const pw_gaussian *list, const pw_basis *basis, sd_matrix block);

#endif
