// Fault: C2R gets an imaginary part at frequency 0, in the belief that it will be ignored.
// Most sizes do ignore it.
// Rule: cuFFT, "Fourier Transform Types": the input must be Hermitian.
#include "suites/harness/transforms.h"

void run_case(void) {
    const int n = 1 << case_size(11, 16);
    double *modes = case_zeros(n + 2);
    modes[0] = 1;
    modes[1] = 1; // FAULT
    if (!case_faulty()) {
        modes[1] = 0; // REPAIR
    }
    float *spectrum = case_produce(case_as_floats(modes, n + 2));
    float *signal = case_produce(case_as_floats(case_nans(n), n));
    cufftHandle plan = 0;
    CHECK(cufftPlan1d(&plan, n, CUFFT_C2R, 1));
    void *input = case_device(spectrum);
    RUN_ONCE(plan, cufftExecC2R(plan, input, case_device(signal))); // not-hermitian
    const float *result = case_consume(signal);
    EXPECT_NEAR(i, n, result[i], 1, case_fft_tolerance(n, FLT_EPSILON) / sqrt(n));
}
