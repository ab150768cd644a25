#include "suites/hazards/variants/openmp.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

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

SCENARIO(region_reads_one_half_of_a_buffer) {
    double *y = ones(2 * N);
    const int source = faulty ? N - 1 : N + 1;
    copy(blas[0], N, ones(N), y); // earlier
#pragma omp target                // missing-wait
    y[N] = y[source] + 1;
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
    copy(blas_on(stream), N, ones(N), y);                // earlier
    cudaMemcpy(y, on_device(y), N * sizeof *y, TO_HOST); // streams-unordered
}

SCENARIO(blocks_of_one_matrix_on_two_streams) {
    const double one = 1;
    const double *a = on_device(ones(N));
    double *c = on_device(ones(N));
    double *lower = c + (faulty ? 3 : 4);
    cublasDgemm_v2(blas[0], 0, 0, 4, 8, 8, &one, a, 8, a, 8, &one, c, 8);     // earlier
    cublasDgemm_v2(blas[1], 0, 0, 4, 8, 8, &one, a, 8, a, 8, &one, lower, 8); // streams-unordered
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

SCENARIO(unmodelled_call_weakens_no_finding) {
    double *y = ones(N);
    copy(blas[0], N, ones(N), y); // earlier
    cublasDrotm_v2(blas[0], 4, on_device(ones(N)), 1, on_device(ones(N)), 1, (double[5]){-1});
    wait_unless_faulty();
#pragma omp target update from(y[0 : N]) // missing-wait
}

SCENARIO(unmodelled_call_is_judged_by_its_arguments) {
    double *y = ones(N);
    cublasDrotm_v2(blas[0], 4, on_device(y), 2, on_device(y) + 1, 2, (double[5]){-1}); // earlier
    wait_unless_faulty();
#pragma omp target update from(y[0 : N]) // possible missing-wait
}

SCENARIO(upload_from_pageable_memory_may_not_have_landed) {
    static const double source[N];
    double *x = ones(N);
    double *y = ones(N);
    cudaMemcpy(on_device(x), source, sizeof source, TO_DEVICE); // earlier
    if (!faulty) {
        cudaStreamSynchronize(NULL);
    }
    copy(blas[0], N, x, y); // streams-unordered
}

SCENARIO(first_of_many_deferred_regions) {
    double *x = ones(N);
    double *y = ones(N);
    double *z = ones(N);
#pragma omp target nowait // earlier
    x[0] = 2;
    for (int i = 0; i < 1500; i++) {
#pragma omp target nowait depend(inout : z[0])
        z[0]++;
    }
    if (!faulty) {
#pragma omp taskwait
    }
    copy(blas[0], N, x, y); // nowait-unfinished
    cudaDeviceSynchronize();
#pragma omp taskwait
}

SCENARIO(wait_for_another_dependence) {
    double *x = ones(N);
    double *y = ones(N);
    double *z = ones(N);
    double *awaited = faulty ? z : x;
#pragma omp target nowait depend(out : x[0]) // earlier
    x[0] = 2;
#pragma omp task depend(in : awaited[0]) if (0)
    (void)awaited;
    copy(blas[0], N, x, y); // nowait-unfinished
    cudaDeviceSynchronize();
#pragma omp taskwait
}

SCENARIO(handles_share_a_workspace) {
    const int bytes = 1 << 22;
    double *first = on_device(unset(bytes / 8));
    cublasSetWorkspace_v2(blas[0], first, bytes);
    cublasSetWorkspace_v2(blas[1], faulty ? first : on_device(unset(bytes / 8)), bytes);
    const double *x = on_device(ones(bytes / 8));
    double *norms = on_device(ones(2));
    cublasSetPointerMode_v2(blas[0], SCALARS_ON_DEVICE);
    cublasSetPointerMode_v2(blas[1], SCALARS_ON_DEVICE);
    cublasDnrm2_v2(blas[0], bytes / 8, x, 1, norms);     // earlier
    cublasDnrm2_v2(blas[1], bytes / 8, x, 1, norms + 1); // shared-work-area
}

// Most of its launches go unobserved, but not the one that has something to race with.
SCENARIO(large_region_races_late_through_a_pointer) {
    const int count = 1 << 20;
    double *x = ones(N);
    struct {
        double *values;
    } field = {ones(count)};
#pragma omp target enter data map(to : field, field.values[0 : count])
    for (int step = 1; step <= 11; step++) {
        if (step == 11) {
            copy(blas[0], N, x, field.values); // earlier
            wait_unless_faulty();
        }
#pragma omp target teams distribute parallel for // missing-wait
        for (int i = 0; i < count; i++) {
            field.values[i] += 1;
        }
    }
}

static atomic_int stage;

static void wait_for_second_stage(void *unused) {
    (void)unused;
    for (int i = 0; i < 100000 && stage != 2; i++) {
        usleep(100);
    }
}

static void *wait_for_stream(void *unused) {
    stage = 1;
    cudaStreamSynchronize(streams[0]);
    return unused;
}

// The other thread is in its wait, which a host function holds up, when the call is queued.
SCENARIO(wait_covers_only_earlier_work) {
    double *x = ones(N);
    double *y = ones(N);
    copy(blas[0], N, x, y); // loads the kernel, which may wait for the stream
    cudaLaunchHostFunc(streams[0], wait_for_second_stage, NULL);
    pthread_t waiter;
    pthread_create(&waiter, NULL, wait_for_stream, NULL);
    while (stage != 1) {
    }
    usleep(500000);
    copy(blas[0], N, x, y); // earlier
    stage = 2;
    pthread_join(waiter, NULL);
    wait_unless_faulty();
#pragma omp target update from(y[0 : N]) // missing-wait
}

typedef int copy_routine(void *, int, const double *, double *);

SCENARIO(call_from_a_library_named_like_a_vendors) {
    copy_routine *plugin_copy =
        (copy_routine *)dlsym(dlopen("libnvector.so", RTLD_LAZY), "plugin_copy");
    double *y = ones(N);
    plugin_copy(blas[0], N, on_device(ones(N)), on_device(y)); // earlier
    wait_unless_faulty();
#pragma omp target update from(y[0 : N]) // missing-wait
}

SCENARIO(routine_is_found_with_dlsym) {
    void *process = dlopen(NULL, RTLD_LAZY);
    __typeof__(&cublasDcopy_v2) routine = (__typeof__(routine))dlsym(process, "cublasDcopy_v2");
    double *y = ones(N);
    routine(blas[0], N, on_device(ones(N)), 1, on_device(y), 1); // earlier
    wait_unless_faulty();
#pragma omp target update from(y[0 : N]) // missing-wait
}
