// The host's own accesses, against work that is still pending.
#include "suites/hazards/variants/arrays.h"

#include <string.h>

static double *pinned(int count) {
    void *memory = NULL;
    cudaMallocHost(&memory, count * sizeof(double));
    return memset(memory, 0, count * sizeof(double));
}

SCENARIO(download_is_read_while_queued) {
    double *result = pinned(1);
    cudaMemcpyAsync(result, on_device(ones(N)), sizeof *result, TO_HOST, streams[0]); // earlier
    cudaStreamSynchronize(streams[faulty]);
    seen = *result; // missing-wait
}

// Reading it meanwhile is no fault.
SCENARIO(upload_is_refilled_while_queued) {
    double *source = pinned(LONG);
    cudaMemcpyAsync(on_device(ones(LONG)), source, LONG_BYTES, TO_DEVICE, streams[0]); // earlier
    seen = source[5];
    cudaStreamSynchronize(streams[faulty]);
    source[LONG - 1] = 1; // missing-wait
}

SCENARIO(halves_of_a_buffer_share_a_page) {
    double *halves = pinned(2 * N);
    const double *x = on_device(ones(N));
    cudaMemcpyAsync(halves + N, x, N * sizeof *x, TO_HOST, streams[0]); // earlier
    seen = sum_of(halves, N + faulty);                                  // missing-wait
}

SCENARIO(result_of_a_nowait_region_is_read) {
    double *x = filled(LONG, 1);
#pragma omp target nowait map(from : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 2;
    }
    if (!faulty) {
#pragma omp taskwait
    }
    seen = x[1]; // nowait-unfinished
#pragma omp taskwait
}

SCENARIO(source_of_a_nowait_update_is_freed) {
    double *x = present(1);
#pragma omp target update to(x[0 : LONG]) nowait // earlier
    if (!faulty) {
#pragma omp taskwait
    }
    free(x); // nowait-unfinished
#pragma omp taskwait
}

// Each region maps the array by itself, so they never share storage in this run.
SCENARIO(regions_with_their_own_maps_lack_a_dependence) {
    double *x = filled(LONG, 1);
    double *awaited = faulty ? filled(1, 0) : x;
    double *y = present(0);
#pragma omp target nowait map(tofrom : x[0 : LONG]) depend(out : x[0]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 2;
    }
#pragma omp target nowait map(to : x[0 : LONG]) depend(in : awaited[0]) // nowait-unfinished
    for (int i = 0; i < LONG; i++) {
        y[i] = x[i];
    }
#pragma omp taskwait
}

// Both map all of it, which the runtime orders by itself.
SCENARIO(regions_write_halves_that_overlap) {
    double *x = filled(LONG, 1);
    const int first_end = LONG / 2 + faulty;
#pragma omp target nowait map(tofrom : x[0 : LONG]) // earlier
    for (int i = 0; i < first_end; i++) {
        x[i] = 2;
    }
#pragma omp target nowait map(tofrom : x[0 : LONG]) // nowait-unfinished
    for (int i = LONG / 2; i < LONG; i++) {
        x[i] = 3;
    }
#pragma omp taskwait
}

SCENARIO(unmapping_does_not_wait_for_a_region) {
    double *x = present(1);
#pragma omp target nowait depend(out : x[0]) // earlier
    x[0] = 2;
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target exit data map(from : x[0 : LONG]) // nowait-unfinished
#pragma omp taskwait
}
