#include "miniapp/solver/guess.h"

#include "miniapp/solver/blocks.h"
#include "miniapp/solver/gaussians.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <stdlib.h>

static double cloud_width(const pw_pseudo *pseudo) {
    return fmin(fmax(2.7 * pseudo->local_radius, 0.7), 2);
}

double pw_guess_density(const pw_pseudo *pseudo, double g2) {
    const double width = cloud_width(pseudo);
    return pseudo->charge * exp(-g2 * width * width / 2);
}

// Takes s, p and then d orbitals. Returns how many it has listed.
static int list_orbitals(const pw_crystal *crystal, int most, pw_gaussian *list) {
    int count = 0;
    for (int i = 0; i < crystal->atom_count; i++) {
        const pw_atom *atom = &crystal->atoms[i];
        const pw_pseudo *pseudo = &crystal->species[atom->species];
        const double radius = M_SQRT2 * cloud_width(pseudo);
        for (int l = 0; l < PW_CHANNELS; l++) {
            for (int m = 0; m <= 2 * l && l * l + m < pseudo->charge && count < most; m++) {
                list[count++] = pw_gaussian_on(crystal, atom, l, m, 0, radius);
            }
        }
    }
    return count;
}

// About a hundredth of each orbital is noise, so that no symmetry keeps a state out of reach, and
// so that the orbitals are independent even in a few plane waves.
static void add_noise(const pw_crystal *crystal, sd_matrix orbitals, sd_matrix noise) {
    double *ones = sd_host_alloc(orbitals.columns, sizeof *ones);
    for (int i = 0; i < orbitals.columns; i++) {
        ones[i] = 1;
    }
    const double scale = 0.1 / sqrt(crystal->cell.volume);
    pw_block_add(noise.data, orbitals, scale, ones, noise.data);
    free(ones);
}

void pw_guess_orbitals(const pw_crystal *crystal, const pw_basis *basis, sd_matrix trial,
                       double *scratch) {
    pw_gaussian *list = sd_buffer_alloc(trial.columns, sizeof *list);
    const int count = list_orbitals(crystal, trial.columns, list);
    sd_buffer_upload(list, count * sizeof *list);

    const sd_matrix orbitals = sd_matrix_packed(scratch, trial.scalar, trial.rows, count);
    pw_gaussians_fill(list, basis, orbitals);
    pw_basis_randomise(basis, trial);
    add_noise(crystal, orbitals, trial);
    sd_buffer_free(list);
}
