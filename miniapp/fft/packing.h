// Moves bands into a batch's box and out again. Two real bands a and b share a transform, as
// a + ib.
#ifndef PW_FFT_PACKING_H
#define PW_FFT_PACKING_H

#include "miniapp/fft/sticks.h"

typedef struct {
    const pw_fft_shape *shape;
    const pw_stick_map *map;
    bool real;
    pw_bands bands;
    int rows; // of a band, with the spare ones
} pw_packing;

// Fills the sticks of the box, with the bands and with zeros.
void pw_scatter(const pw_packing *packing, pw_fft_batch batch);

// The way back, which normalises the pair of transforms and adds the kinetic term. `result` is laid
// out like the bands, and may be their own memory.
void pw_gather(const pw_packing *packing, pw_fft_batch batch, sd_complex *result);

#endif
