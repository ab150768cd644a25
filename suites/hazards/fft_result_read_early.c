// Fault: a region reads an FFT's result with no wait. Small transforms usually win that race.
// Rule: cuFFT, "Streamed cuFFT Transforms": a transform is only queued.
#include "suites/harness/layers.h"

#include <float.h>

void run_case(void) {
    const int n = 64;
    const double *input = case_reals(2 * (size_t)n);
    const double *expected = case_dft(1, 1, n, -1, input);
    sd_complex *data = case_produce(input);
    sd_fft *fft = sd_fft_plan_lines(case_layer_stream(0), (sd_fft_lines){n, 1, 1, n});
    // A plan's first run loads its kernels, which may wait for the stream and so hide the fault.
    sd_fft_complex(fft, SD_FFT_FORWARD, case_produce(input));
    sd_stream_wait(case_layer_stream(0));

    sd_fft_complex(fft, SD_FFT_FORWARD, data); // earlier
    if (!case_faulty()) {
        sd_stream_wait(case_layer_stream(0)); // REPAIR
    }
    const double *result = case_consume(data); // FAULT: missing-wait

    sd_fft_destroy(fft);
    EXPECT_NEAR(i, 2 * n, result[i], expected[i], case_fft_tolerance(n, DBL_EPSILON));
}
