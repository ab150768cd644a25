// Fault: a spectrum is used again after an out-of-place C2R transform, which may destroy it.
// Rule: cuFFT, "Data Layout". Whether it does so depends on the size and the GPU.
#include "suites/harness/layers.h"

#include <float.h>

void run_case(void) {
    const int size[3] = {4 * case_size(1, 6), 4 * case_size(1, 6), 4 * case_size(1, 6)};
    const int points = size[0] * size[1] * size[2];
    const double *signal = case_reals(points);
    const double *modes = case_real_dft(size[0], size[1], size[2], signal);
    sd_complex *spectrum = case_produce(modes);
    double *box = case_produce(case_nans(points));
    sd_fft *fft = sd_fft_plan_box(case_layer_stream(0), size);

    sd_fft_from_spectrum(fft, spectrum, box); // earlier
    if (!case_faulty()) {
        spectrum = case_produce(modes); // REPAIR: each transform gets its own copy
    }
    sd_fft_from_spectrum(fft, spectrum, box); // FAULT: destroyed-input

    sd_fft_destroy(fft);
    const double *result = case_consume(box);
    const double tolerance = case_fft_tolerance(points, DBL_EPSILON) / sqrt(points);
    EXPECT_NEAR(i, points, result[i] / points, signal[i], tolerance);
}
