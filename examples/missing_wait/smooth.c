// Smooths a signal with cuFFT and a target region. It knows nothing of Shakedown, and has one
// fault: nothing waits for the forward transform. Small transforms usually win that race, on most
// GPUs.
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>

enum {
    N = 256,
    CUTOFF = 8,
};

int main(void) {
    static cufftDoubleComplex samples[N];
    cufftDoubleComplex *signal = samples;
    for (int i = 0; i < N; i++) {
        signal[i].x = cos(2 * M_PI * i / N) + cos(2 * M_PI * 50 * i / N);
    }

    cufftHandle plan = 0;
    unsigned failed = 0;
#pragma omp target data map(tofrom : signal[0 : N])
    {
        failed |= cufftPlan1d(&plan, N, CUFFT_Z2Z, 1);
#pragma omp target data use_device_ptr(signal)
        failed |= cufftExecZ2Z(plan, signal, signal, CUFFT_FORWARD);
#ifdef REPAIRED
        failed |= cudaDeviceSynchronize();
#endif

#pragma omp target teams distribute parallel for
        for (int k = 0; k < N; k++) {
            const double factor = k <= CUTOFF || k >= N - CUTOFF ? 1.0 / N : 0;
            signal[k].x *= factor;
            signal[k].y *= factor;
        }

#pragma omp target data use_device_ptr(signal)
        failed |= cufftExecZ2Z(plan, signal, signal, CUFFT_INVERSE);
        failed |= cudaDeviceSynchronize();
        failed |= cufftDestroy(plan);
    }

    const int right = !failed && fabs(signal[0].x - 1) < 1e-12;
    printf("The result is %s.\n", right ? "right" : "WRONG");
    return !right;
}
