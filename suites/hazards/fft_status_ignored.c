// Fault: a transform's status is dropped. Here it refuses a misaligned input, and does nothing.
// Rule: cuFFT, cufftExecD2Z(): real data must be aligned as complex data is.
#include "suites/harness/transforms.h"

void run_case(void) {
    const int n = 64;
    const double *input = case_reals(n + 1);
    double *field = (double *)case_produce(input) + 1; // past a halo cell
    double *aligned = case_produce(case_nans(n));
    double *spectrum = case_produce(case_nans(n + 2));
    cufftHandle plan = 0;
    CHECK(cufftPlan1d(&plan, n, CUFFT_D2Z, 1));
    CHECK(cufftSetStream(plan, case_stream(0)));

    const cufftResult status =
        cufftExecD2Z(plan, case_device(field), case_device(spectrum)); // FAULT: failed-call
    if (!case_faulty() && status != CUFFT_SUCCESS) {                   // REPAIR
        case_queue_copy(case_stream(0), aligned, field, n);
        CHECK(cufftExecD2Z(plan, case_device(aligned), case_device(spectrum)));
    }

    case_wait(case_stream(0));
    CHECK(cufftDestroy(plan));
    const double *result = case_consume(spectrum);
    const double *expected = case_real_dft(1, 1, n, input + 1);
    EXPECT_NEAR(i, n + 2, result[i], expected[i], case_fft_tolerance(n, DBL_EPSILON));
}
