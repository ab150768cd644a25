// The Kohn-Sham Hamiltonian at one k-point.
#ifndef PW_SOLVER_HAMILTONIAN_H
#define PW_SOLVER_HAMILTONIAN_H

#include "miniapp/fft/wave_fft.h"
#include "miniapp/solver/projectors.h"

typedef struct {
    const pw_basis *basis;
    const pw_stick_map *sticks;
    pw_wave_fft *fft;
    pw_projectors *projectors;
    const double *potential; // the local one, on the grid
} pw_hamiltonian;

// result = H * block
void pw_hamiltonian_apply(const pw_hamiltonian *hamiltonian, sd_matrix block, sd_matrix result);

#endif
