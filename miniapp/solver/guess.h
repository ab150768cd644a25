// Where the solver starts: a Gaussian cloud of valence electrons on each atom, and orbitals to
// match.
#ifndef PW_SOLVER_GUESS_H
#define PW_SOLVER_GUESS_H

#include "miniapp/base/basis.h"

// The Fourier integral of an atom's cloud, at a wave vector of squared length g2.
double pw_guess_density(const pw_pseudo *pseudo, double g2);

// Fills `trial` with an orbital for each electron, as far as it has room, and then with random
// bands. `scratch` is a device buffer of the same size.
void pw_guess_orbitals(const pw_crystal *crystal, const pw_basis *basis, sd_matrix trial,
                       double *scratch);

#endif
