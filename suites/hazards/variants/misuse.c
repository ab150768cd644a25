#include "suites/hazards/variants/openmp.h"

SCENARIO(one_plan_on_two_streams) {
    const int prime = 10007;
    double *x = on_device(ones(2 * prime));
    double *y = on_device(ones(2 * prime));
    const int first = plan_on(streams[0], prime, Z2Z);
    const int second = faulty ? first : plan_on(streams[1], prime, Z2Z);
    cufftExecZ2Z(first, x, x, FORWARD); // earlier
    cufftSetStream(second, streams[1]);
    cufftExecZ2Z(second, y, y, FORWARD); // shared-work-area
}

static int square(const double *a, double *c, int c_leading) {
    const double one = 1;
    return cublasDgemm_v2(blas[0], 0, 0, 8, 8, 8, &one, a, 8, a, 8, &one, c, c_leading);
}

SCENARIO(status_is_ignored) {
    square(on_device(ones(N)), on_device(ones(N)), 8 - faulty); // failed-call
}

SCENARIO(status_is_handled) {
    const double *a = on_device(ones(N));
    double *c = on_device(ones(N));
    if (square(a, c, 8 - faulty) != 0) { // possible failed-call
        square(a, c, 8);
    }
}

SCENARIO(output_is_added_to_unset_memory) {
    const double one = 1;
    const double beta = faulty;
    const double *a = on_device(ones(N));
    double *c = on_device(unset(N));
    cublasDgemm_v2(blas[0], 0, 0, 8, 8, 8, &one, a, 8, a, 8, &beta, c, 8); // unwritten
}

SCENARIO(half_of_an_input_is_uploaded) {
    double *x = unset(N);
#pragma omp target update to(x[0 : faulty ? N / 2 : N])
    copy(blas[0], N, x, ones(N)); // unwritten
}

SCENARIO(region_fills_the_mapped_part_of_an_array) {
    static double array[2 * N];
#pragma omp target enter data map(alloc : array[N : N])
#pragma omp target if (!faulty)
    for (int i = N; i < 2 * N; i++) {
        array[i] = 1;
    }
    copy(blas[0], N, array + N, ones(N)); // unwritten
}

SCENARIO(spectrum_lacks_its_last_mode) {
    double *spectrum = unset(faulty ? N : N + 2);
#pragma omp target update to(spectrum[0 : faulty ? N : N + 2])
    cufftExecZ2D(plan_on(streams[0], N, Z2D), on_device(spectrum), on_device(ones(N))); // past-end
}

static double *real_spectrum(void) {
    double *spectrum = unset(N + 2);
    spectrum[0] = 1;
#pragma omp target update to(spectrum[0 : N + 2])
    return spectrum;
}

SCENARIO(middle_mode_is_not_real) {
    double *x = real_spectrum();
    x[N + 1] = faulty;
#pragma omp target update to(x[0 : N + 2])
    cufftExecZ2D(plan_on(streams[0], N, Z2D), on_device(x), on_device(ones(N))); // not-hermitian
}

SCENARIO(spectrum_is_read_after_c2r) {
    double *x = real_spectrum();
    cufftExecZ2D(plan_on(streams[0], N, Z2D), on_device(x), on_device(ones(N))); // earlier
    cudaStreamSynchronize(streams[0]);
#pragma omp target update to(x[0 : N + 2]) if (!faulty)
    copy(blas[0], N, x, ones(N)); // destroyed-input
}

#ifndef WITH_MOCK
SCENARIO(region_reads_a_spectrum_after_c2r) {
    double *x = real_spectrum();
    const bool refills = !faulty;
    cufftExecZ2D(plan_on(streams[0], N, Z2D), on_device(x), on_device(ones(N))); // earlier
    cudaStreamSynchronize(streams[0]);
#pragma omp target // destroyed-input
    if (refills || x[0] == 7) {
        x[0] = 2;
    }
}

SCENARIO(region_fills_half_of_an_input) {
    double *x = unset(N);
    const int filled = faulty ? N / 2 : N;
#pragma omp target
    for (int i = 0; i < filled; i++) {
        x[i] = 1;
    }
    copy(blas[0], N, x, ones(N)); // unwritten
}
#else
// These two would end the program on a GPU.
SCENARIO(host_address_for_a_library) {
    double *x = ones(N);
    double *y = on_device(ones(N));
    cublasDcopy_v2(blas[0], N, faulty ? x : on_device(x), 1, y, 1); // host-pointer
}

SCENARIO(region_on_another_device) {
    double *x = ones(N);
    const bool there = !faulty;
#pragma omp target device(faulty ? 1 : 0) // wrong-device
    if (there) {
        x[0] = 2;
    }
}
#endif
