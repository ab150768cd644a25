// Fault: an FFT is queued while a `target nowait` region is still making its input.
// Rule: OpenMP 5.1, 2.14.5: with `nowait`, the target task may be deferred.
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = 64;
    double *data = case_produce(case_zeros(2 * (size_t)n));
    sd_fft *fft = sd_fft_plan_lines(case_layer_stream(0), (sd_fft_lines){n, 1, 1, n});

    case_hold_region(data);
#pragma omp target nowait depend(out : data[0]) // earlier
    data[0] = 1;
    if (!case_faulty()) {
#pragma omp taskwait // REPAIR
    }
    sd_fft_complex(fft, SD_FFT_FORWARD, (sd_complex *)data); // FAULT: nowait-unfinished

    sd_fft_destroy(fft);
#pragma omp taskwait
    // An impulse has a flat spectrum.
    const double *result = case_consume(data);
    EXPECT_EACH(i, 2 * n, result[i], i % 2 == 0);
}
