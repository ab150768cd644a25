// The two jobs that need wavefunctions in real space. sticks.h describes the transform.
#ifndef PW_FFT_WAVE_FFT_H
#define PW_FFT_WAVE_FFT_H

#include "miniapp/fft/workspace.h"

// The most bytes of a batch beside a block of `block_bytes`, unless one transform is more.
// It depends on the problem alone, never on free memory.
double pw_wave_fft_batch_bytes(double block_bytes);

// Takes blocks of up to `columns` bands.
pw_wave_fft pw_wave_fft_create(const pw_layout *layout, pw_fft_shape shape, int columns);
void pw_wave_fft_destroy(pw_wave_fft *fft);

// result = (kinetic + potential) * block, where `potential` is given on the grid.
void pw_wave_fft_apply(pw_wave_fft *fft, const pw_stick_map *map, const double *potential,
                       sd_matrix block, sd_matrix result);

// Adds weight * |psi|^2 of this rank's share of the bands to `density`.
void pw_wave_fft_add_density(pw_wave_fft *fft, const pw_stick_map *map, double weight,
                             sd_matrix block, double *density);

#endif
