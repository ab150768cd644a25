// The plane waves of one k-point.
//
// A real wavefunction has c(-G) = conj c(G), so only half of the sphere is stored, with G = 0
// first. The other coefficients are stored times sqrt(2). The inner product is then the plain dot
// product of the doubles, and GEMMs can be real.
#ifndef PW_BASE_BASIS_H
#define PW_BASE_BASIS_H

#include "miniapp/base/layout.h"

typedef struct {
    pw_vector q;  // k + G
    double scale; // what a stored coefficient is multiplied by; 0 in a spare row
} pw_wave;

typedef struct {
    int kpoint;
    int count;         // stored plane waves of all ranks together
    int first;         // the first of this rank's slab
    int (*indices)[3]; // on the host, for each: G in the reciprocal lattice

    // Device buffers, for this rank's slab.
    pw_wave *waves;
    double *kinetic; // one for each double of a band
} pw_basis;

pw_basis pw_basis_create(const pw_problem *problem, const pw_layout *layout, int kpoint);
void pw_basis_destroy(pw_basis *basis);

// Fills `block` with smooth random bands, which are the same however many ranks share them.
void pw_basis_randomise(const pw_basis *basis, sd_matrix block);

#endif
