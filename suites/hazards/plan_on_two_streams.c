// Fault: one plan, and so one work area, serves two streams at once.
// Rule: cuFFT, "Streamed cuFFT Transforms": concurrent transforms need their own work areas.
#include "suites/harness/transforms.h"

void run_case(void) {
    // A large prime needs several passes through the work area.
    const int n = 10007;
    double *impulse = case_zeros(2 * (size_t)n);
    cufftHandle plans[2];
    double *data[2];
    for (int which = 0; which < 2; which++) {
        impulse[0] = which + 1;
        data[which] = case_produce(impulse);
        CHECK(cufftPlan1d(&plans[which], n, CUFFT_Z2Z, 1));
        // A plan's first run loads its kernels, which may outlast the hold.
        void *spare = case_device(case_produce(impulse));
        CHECK(cufftExecZ2Z(plans[which], spare, spare, CUFFT_FORWARD));
    }

    CHECK(cudaDeviceSynchronize());
    case_release_together(case_stream(0), case_stream(1));
    for (int which = 0; which < 2; which++) {
        cufftHandle plan = plans[0]; // FAULT
        if (!case_faulty()) {
            plan = plans[which]; // REPAIR
        }
        void *line = case_device(data[which]);
        CHECK(cufftSetStream(plan, case_stream(which)));
        CHECK(cufftExecZ2Z(plan, line, line, CUFFT_FORWARD)); // earlier, and shared-work-area
    }
    CHECK(cudaDeviceSynchronize());

    for (int which = 0; which < 2; which++) {
        CHECK(cufftDestroy(plans[which]));
        const double *result = case_consume(data[which]);
        EXPECT_NEAR(i, 2 * n, result[i], i % 2 == 0 ? which + 1 : 0,
                    case_fft_tolerance(n, DBL_EPSILON));
    }
}
