// A stream with a box and plans of its own. While the library works on one lane's batch, target
// regions work on another's.
#ifndef PW_FFT_LANE_H
#define PW_FFT_LANE_H

#include "interop/fft.h"
#include "miniapp/fft/sticks.h"

enum {
    PW_BATCH_SIZES = 4
};

typedef struct {
    sd_fft *along_2;
    sd_fft *along_1;
} pw_lane_plans;

typedef struct {
    pw_fft_shape shape;
    sd_stream *stream;
    int most_transforms;
    sd_complex *zeros;  // of the padded box
    pw_fft_batch input; // where the bands enter: sticks that end at `zeros`
    pw_fft_batch batch;

    // A few bands shouldn't pay for a full batch, nor should each number of them need new plans.
    // So these are for the largest size, half of it, and so on. They are made on first use.
    pw_lane_plans plans[PW_BATCH_SIZES];
    int halvings; // which of them the batch uses
} pw_lane;

// A box whose rows past the sticks are zero, and stay so. Lanes may share one if each waits for its
// inverse transform before the next takes bands in.
sd_complex *pw_padded_box_create(const pw_fft_shape *shape, int most_transforms);

pw_lane pw_lane_create(pw_fft_shape shape, int most_transforms, sd_complex *padded_box);
void pw_lane_destroy(pw_lane *lane);

// Lays the boxes out for a new batch.
void pw_lane_begin(pw_lane *lane, int transforms);

// Each queues the library's two passes: from `input` to `batch`, and back within `batch`.
void pw_lane_inverse(const pw_lane *lane);
void pw_lane_forward(const pw_lane *lane);

#endif
