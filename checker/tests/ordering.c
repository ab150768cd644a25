#include "checker/tests/scenario.h"

#include <mpi.h>
#include <omp.h>

static void wait_unless_faulty(void) {
    if (!faulty) {
        cudaStreamSynchronize(streams[0]);
    }
}

SCENARIO(region_after_fft_on_the_default_stream) {
    double *x = ones(2 * N);
    cufftExecZ2Z(plan_on(NULL, N, Z2Z), on_device(x), on_device(x), FORWARD); // earlier
    if (!faulty) {
        cudaDeviceSynchronize();
    }
    double first = 0;
#pragma omp target map(from : first) // missing-wait
    first = x[0];
}

SCENARIO(slices_that_add_up_to_the_buffer) {
    double *x = ones(N);
    double *y = ones(4 * N);
    for (int first = 0; first < 4 * N; first += N) {
        copy(blas[0], N, x, y + first); // earlier
    }
    while (!faulty && cudaStreamQuery(streams[0]) != 0) {
    }
    double first = 0;
#pragma omp target map(from : first) // missing-wait
    first = y[0];
}

// The repaired form only reads what the call reads.
SCENARIO(region_overwrites_an_input) {
    double *x = ones(N);
    const bool writes = faulty;
    copy(blas[0], N, x, ones(N)); // earlier
#pragma omp target                // missing-wait
    if (writes || x[0] == 0) {
        x[3] = 2;
    }
}

SCENARIO(region_may_read_half_a_buffer) {
    double *y = ones(2 * N);
    copy(blas[0], N, ones(N), y); // earlier
    wait_unless_faulty();
#pragma omp target // possible missing-wait
    y[N] = y[N + 1] + 1;
}

SCENARIO(a_section_tells_which_half) {
    double *y = ones(2 * N);
    const int first = faulty ? 0 : N;
    copy(blas[0], N, ones(N), y);    // earlier
#pragma omp target map(y[first : N]) // missing-wait
    y[first] = 2;
}

SCENARIO(region_takes_a_device_pointer) {
    double *y = omp_target_alloc(N * sizeof *y, omp_get_default_device());
    cublasDcopy_v2(blas[0], N, on_device(ones(N)), 1, y, 1); // earlier
    wait_unless_faulty();
#pragma omp target is_device_ptr(y) // missing-wait
    y[0]++;
}

SCENARIO(region_reaches_through_a_structure) {
    struct {
        double *values;
    } field = {ones(N)};
#pragma omp target enter data map(to : field, field.values[0 : N])
    copy(blas[0], N, ones(N), field.values); // earlier
    wait_unless_faulty();
#pragma omp target // missing-wait
    field.values[0] = 5;
}

SCENARIO(update_after_a_wait_for_the_wrong_stream) {
    double *y = ones(N);
    copy(blas[0], N, ones(N), y); // earlier
    cudaStreamSynchronize(streams[faulty]);
#pragma omp target update from(y[0 : N]) // missing-wait
}

SCENARIO(unmapping_an_input) {
    double *x = ones(N);
    double norm = 0;
    copy(blas[0], N, x, ones(N)); // earlier
    if (!faulty) {
        cublasDnrm2_v2(blas[0], N, on_device(x), 1, &norm); // blocks, for its result
    }
#pragma omp target exit data map(delete : x[0 : N]) // missing-wait
}

SCENARIO(event_recorded_too_early) {
    double *x = ones(N);
    double *y = ones(N);
    double *z = ones(N);
    void *event = NULL;
    cudaEventCreate(&event);
    cudaEventRecord(event, streams[0]);
    copy(blas[0], N, x, y); // earlier
    if (!faulty) {
        cudaEventRecord(event, streams[0]);
    }
    cudaStreamWaitEvent(streams[1], event, 0);
    copy(blas[1], N, y, z); // streams-unordered
}

SCENARIO(default_stream_follows_blocking_streams_only) {
    void *stream = NULL;
    cudaStreamCreateWithFlags(&stream, faulty ? NON_BLOCKING : 0);
    double *y = ones(N);
    copy(blas_on(stream), N, ones(N), y);                      // earlier
    cudaMemcpy(y, on_device(y), N * sizeof *y, ANY_DIRECTION); // streams-unordered
}

SCENARIO(blocks_of_one_matrix_on_two_streams) {
    const double one = 1;
    const double *a = on_device(ones(N));
    double *c = on_device(ones(N));
    double *lower = c + (faulty ? 3 : 4);
    cublasDgemm_v2(blas[0], 0, 0, 4, 8, 8, &one, a, 8, a, 8, &one, c, 8);     // earlier
    cublasDgemm_v2(blas[1], 0, 0, 4, 8, 8, &one, a, 8, a, 8, &one, lower, 8); // streams-unordered
}

SCENARIO(message_from_device_memory) {
    double *y = ones(N);
    copy(blas[0], N, ones(N), y); // earlier
    wait_unless_faulty();
    MPI_Send(on_device(y), N, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD); // missing-wait
}

SCENARIO(deferred_region_makes_an_input) {
    double *x = ones(N);
    double *y = ones(N);
#pragma omp target nowait // earlier
    x[0] = 2;
    if (!faulty) {
#pragma omp taskwait
    }
    copy(blas[0], N, x, y); // nowait-unfinished
    cudaDeviceSynchronize();
#pragma omp taskwait
}

// The wait comes in time for the region in almost every run, but nothing sees to that.
SCENARIO(deferred_region_before_the_wait) {
    double *y = ones(N);
    copy(blas[0], N, ones(N), y); // earlier
    wait_unless_faulty();
#pragma omp target nowait // missing-wait
    y[0]++;
    cudaStreamSynchronize(streams[0]);
#pragma omp taskwait
}

SCENARIO(call_in_a_task_between_deferred_regions) {
    double *x = ones(N);
    double *y = ones(N);
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp target nowait depend(out : x[0])
        x[0] = 2;
#pragma omp task depend(in : x[0]) depend(out : y[0])
        {
            copy(blas[0], N, x, y); // earlier
            wait_unless_faulty();
        }
#pragma omp target nowait depend(inout : y[0]) // missing-wait
        y[0]++;
#pragma omp taskwait
    }
}

SCENARIO(unmodelled_call_may_have_waited) {
    double *y = ones(N);
    copy(blas[0], N, ones(N), y); // earlier
    cublasDtpmv_v2(blas[0], 0, 0, 0, 4, on_device(ones(N)), on_device(ones(N)), 1);
    wait_unless_faulty();
#pragma omp target update from(y[0 : N]) // possible missing-wait
}
