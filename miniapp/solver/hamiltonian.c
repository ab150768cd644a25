#include "miniapp/solver/hamiltonian.h"

#include "miniapp/base/phases.h"

void pw_hamiltonian_apply(const pw_hamiltonian *hamiltonian, sd_matrix block, sd_matrix result) {
    const size_t count = sd_matrix_doubles(block);

    const pw_phase outer = pw_phase_switch(PW_PHASE_WAVE_FFT);
    pw_wave_fft_apply(hamiltonian->fft, hamiltonian->sticks, hamiltonian->potential, block, result);
    pw_require_finite(result.data, count, "the local potential's product with the bands");

    pw_phase_switch(PW_PHASE_PROJECTORS);
    pw_projectors_select(hamiltonian->projectors, hamiltonian->basis);
    pw_projectors_add(hamiltonian->projectors, block, result);
    pw_require_finite(result.data, count, "the Hamiltonian's product with the bands");
    pw_phase_switch(outer);
}
