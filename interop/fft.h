// Double-precision Fourier transforms of device buffers. None is normalised.
#ifndef SD_INTEROP_FFT_H
#define SD_INTEROP_FFT_H

#include "interop/matrix.h"
#include "interop/stream.h"

// A plan. Its transforms are queued on the stream that it was made for.
typedef struct sd_fft sd_fft;

// The sign of the exponent.
typedef enum {
    SD_FFT_FORWARD = -1,
    SD_FFT_INVERSE = 1,
} sd_fft_direction;

// Element i of line j is at i * stride + j * distance.
typedef struct {
    int length;
    int count;
    int stride;
    int distance;
} sd_fft_lines;

// Plans complex transforms of a batch of lines, for sd_fft_complex and sd_fft_complex_into.
sd_fft *sd_fft_plan_lines(sd_stream *stream, sd_fft_lines lines);

// Plans transforms between a row-major real box of size[0] x size[1] x size[2] and its spectrum
// of size[0] x size[1] x (size[2] / 2 + 1), for sd_fft_to_spectrum and sd_fft_from_spectrum.
sd_fft *sd_fft_plan_box(sd_stream *stream, const int size[3]);

// Waits for the stream first.
void sd_fft_destroy(sd_fft *fft);

// In place.
void sd_fft_complex(sd_fft *fft, sd_fft_direction direction, sd_complex *data);

// `input` is left as it is, and must not overlap `output`.
void sd_fft_complex_into(sd_fft *fft, sd_fft_direction direction, const sd_complex *input,
                         sd_complex *output);

// R2C, forward. `box` is left as it is.
void sd_fft_to_spectrum(sd_fft *fft, const double *box, sd_complex *spectrum);

// C2R, inverse. `spectrum` must be Hermitian, and is destroyed.
void sd_fft_from_spectrum(sd_fft *fft, sd_complex *spectrum, double *box);

// How many bytes a batch of transforms should span on this back end.
size_t sd_fft_preferred_batch_bytes(void);

#endif
