// Faults that come in only one step of a loop, long after its launches are no longer observed.
#include "suites/hazards/variants/arrays.h"

enum {
    STEPS = 400,
    CARELESS_STEP = 390,
};

static bool is_careful(int step) {
    return !faulty || step != CARELESS_STEP;
}

SCENARIO(taskwait_is_missing_in_a_late_step) {
    double *x = filled(LONG, 0);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target nowait map(tofrom : x[0 : LONG]) // earlier
        for (int i = 0; i < LONG; i++) {
            x[i] += 1;
        }
        if (is_careful(step)) {
#pragma omp taskwait
        }
        seen = x[LONG / 2]; // nowait-unfinished
#pragma omp taskwait
    }
}

SCENARIO(call_overtakes_a_region_in_a_late_step) {
    double *x = present(1);
    double *y = present(0);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target nowait // earlier
        for (int i = 0; i < LONG; i++) {
            x[i] = step;
        }
        if (is_careful(step)) {
#pragma omp taskwait
        }
        copy(blas[0], LONG, x, y); // nowait-unfinished
        cudaStreamSynchronize(streams[0]);
#pragma omp taskwait
    }
}

SCENARIO(stream_wait_is_missing_in_a_late_step) {
    double *x = present(1);
    double *y = present(0);
    for (int step = 0; step < STEPS; step++) {
        copy(blas[0], LONG, x, y); // earlier
        cudaStreamSynchronize(streams[!is_careful(step)]);
#pragma omp target // missing-wait
        for (int i = 0; i < LONG; i++) {
            y[i] += 1;
        }
        cudaStreamSynchronize(streams[0]);
    }
}

SCENARIO(upload_is_missing_in_a_late_step) {
    double *x = present(0);
    double *y = present(0);
    for (int step = 0; step < STEPS; step++) {
        x[LONG / 2] = step; // earlier
#pragma omp target update to(x[LONG / 2 : 1]) if (is_careful(step))
#pragma omp target // stale-device-copy
        y[0] += x[LONG / 2];
    }
}

// The second region may write the array too, for all that its arguments say.
SCENARIO(download_is_missing_in_a_late_step) {
    double *x = present(0);
    double *y = present(0);
    for (int step = 0; step < STEPS; step++) {
#pragma omp target // earlier
        x[LONG / 2] += 1;
#pragma omp target
        y[0] = x[LONG / 2];
#pragma omp target update from(x[LONG / 2 : 1]) if (is_careful(step))
        seen = x[LONG / 2]; // stale-host-copy
    }
}

SCENARIO(host_task_is_not_awaited_in_a_late_step) {
    double *x = present(0);
    for (int step = 0; step < STEPS; step++) {
#pragma omp task
        x[LONG / 2] = step; // earlier
        if (is_careful(step)) {
#pragma omp taskwait
        }
#pragma omp target update to(x[0 : LONG]) // tasks-unordered
#pragma omp taskwait
    }
}
