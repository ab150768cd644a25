// The buffers, plans and streams that transforms of wavefunctions work with.
#ifndef PW_FFT_WORKSPACE_H
#define PW_FFT_WORKSPACE_H

#include "miniapp/fft/columns.h"
#include "miniapp/fft/lane.h"
#include "miniapp/fft/transpose.h"

enum {
    PW_LANES = 2
};

typedef struct {
    const pw_layout *layout;
    pw_fft_shape shape;
    sd_complex *padded_box;
    pw_lane lanes[PW_LANES];
    pw_columns columns;
    pw_transposer transposer;
} pw_wave_fft;

#endif
