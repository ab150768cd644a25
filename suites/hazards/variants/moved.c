// Old and unset values that are read only after a copy has made both sides alike.
#include "suites/hazards/variants/arrays.h"

#include <mpi.h>
#include <string.h>

SCENARIO(dropped_result_is_uploaded_again) {
    double *x = filled(LONG, 1);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 3;
    }
#pragma omp target map(tofrom : x[0 : LONG]) // stale-host-copy
    for (int i = 0; i < LONG; i++) {
        x[i] += 1;
    }
}

SCENARIO(always_overwrites_a_result) {
    double *x = present(1);
    add_on_device(x, 1);
#pragma omp target update from(x[0 : LONG]) if (!faulty)
#pragma omp target map(always, to : x[0 : LONG]) // stale-host-copy
    for (int i = 0; i < LONG; i++) {
        x[i] *= 2;
    }
}

// This may be meant as a fresh start.
SCENARIO(update_overwrites_a_result) {
    double *x = present(1);
    add_on_device(x, 1);
#pragma omp target update from(x[0 : LONG]) if (!faulty)
#pragma omp target update to(x[0 : LONG])
    add_on_device(x, 2); // possible stale-host-copy
}

SCENARIO(dropped_result_is_uploaded_by_an_update) {
    double *x = filled(LONG, 1);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 3;
    }
#pragma omp target enter data map(alloc : x[0 : LONG])
#pragma omp target update to(x[0 : LONG])
    add_on_device(x, 2); // stale-host-copy
}

SCENARIO(message_brings_the_values_that_the_host_had) {
    const double *same = filled(LONG, 1);
    double *x = present(1);
    MPI_Request request;
    add_on_device(x, 1);
    MPI_Irecv(x, LONG, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request); // earlier
    MPI_Send(same, LONG, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    add_on_device(x, 1); // stale-device-copy
}

SCENARIO(collective_brings_the_values_that_the_host_had) {
    const double *same = filled(LONG, 1);
    double *x = present(1);
    add_on_device(x, 1);
    MPI_Allreduce(same, x, LONG, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    add_on_device(x, 1); // stale-device-copy
}

SCENARIO(dropped_result_is_read_after_a_round_trip) {
    double *x = filled(LONG, 1);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // earlier
    x[LONG / 2] = 3;
#pragma omp target map(tofrom : x[0 : LONG])
    x[0] = 4;
    seen = x[LONG / 2 - 1];
    seen = x[LONG / 2]; // stale-host-copy
}

SCENARIO(region_that_always_uploads_keeps_its_result) {
    double *x = present(1);
#pragma omp target map(always, to : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] += 1;
    }
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    seen = x[7]; // stale-host-copy
}

SCENARIO(download_brings_the_half_that_was_not_set) {
    double *x = filled(LONG, 1);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(from : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG / 2; i++) {
        x[i] = 2;
    }
    seen = x[0];
    seen = x[3 * LONG / 4]; // unwritten
}

SCENARIO(download_brings_a_last_element_that_was_not_set) {
    double *x = filled(LONG, 1);
    const int count = LONG - faulty;
#pragma omp target map(from : x[0 : LONG]) // earlier
    for (int i = 0; i < count; i++) {
        x[i] = 0;
    }
    seen = sum_of(x, LONG); // unwritten
}

SCENARIO(download_brings_a_triangle_that_was_not_set) {
    const int side = 64;
    const bool fills_square = !faulty;
    double *x = filled(side * side, 1);
#pragma omp target map(from : x[0 : side * side]) // earlier
    for (int i = 0; i < side * side; i++) {
        if (fills_square || i % side <= i / side) {
            x[i] = 2;
        }
    }
    seen = sum_of(x, side * side); // unwritten
}

SCENARIO(unset_download_is_sent) {
    double *x = filled(LONG, 1);
    double *inbox = filled(LONG, 0);
#pragma omp target enter data map(alloc : x[0 : LONG]) // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
#pragma omp target update from(x[0 : LONG])
    MPI_Allgather(x, LONG, MPI_DOUBLE, inbox, LONG, MPI_DOUBLE, MPI_COMM_SELF); // unwritten
}

// The receiver may have no use for the rest.
SCENARIO(partly_set_download_is_sent) {
    double *x = filled(LONG, 1);
    double *inbox = filled(LONG, 0);
    const int n = faulty ? LONG : 10;
#pragma omp target map(from : x[0 : LONG]) // earlier
    for (int i = 0; i < 10; i++) {
        x[i] = 2;
    }
    MPI_Gather(x, n, MPI_DOUBLE, inbox, n, MPI_DOUBLE, 0, MPI_COMM_SELF); // possible unwritten
}

SCENARIO(unset_download_is_uploaded_again) {
    double *x = filled(LONG, 1);
#pragma omp target enter data map(alloc : x[0 : LONG]) // earlier
#pragma omp target exit data map(from : x[0 : LONG])
    if (!faulty) {
        memset(x, 0, LONG_BYTES);
    }
#pragma omp target map(to : x[0 : LONG]) // unwritten
    for (int i = 0; i < LONG; i++) {
        x[i] += 1;
    }
}

SCENARIO(dropped_result_is_read_after_another_section_is_mapped) {
    double *x = filled(LONG, 1);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 3;
    }
#pragma omp target enter data map(to : x[LONG / 2 : LONG / 2])
    seen = x[LONG / 4]; // stale-host-copy
}

SCENARIO(old_copy_is_uploaded_by_cuda) {
    double *x = present(1);
    double *y = present(0);
    add_on_device(x, 1);
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    cudaMemcpyAsync(on_device(y), x, LONG_BYTES, TO_DEVICE, streams[0]); // stale-host-copy
    cudaStreamSynchronize(streams[0]);
}

#ifndef WITH_MOCK
// On the host device, the mock's copy is also a write of unknown values.
SCENARIO(unset_array_is_copied_and_downloaded) {
    double *x = filled(LONG, 1);
    double *y = present(0);
#pragma omp target enter data map(alloc : x[0 : LONG]) // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    cudaMemcpyAsync(on_device(y), on_device(x), LONG_BYTES, WITHIN_DEVICE, streams[0]);
    cudaStreamSynchronize(streams[0]);
#pragma omp target update from(y[0 : LONG])
    seen = y[LONG / 2]; // unwritten
}

SCENARIO(dropped_result_is_uploaded_from_pinned_memory) {
    double *x = NULL;
    cudaMallocHost((void **)&x, LONG_BYTES);
    memset(x, 0, LONG_BYTES);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 3;
    }
#pragma omp target enter data map(alloc : x[0 : LONG])
    cudaMemcpyAsync(on_device(x), x, LONG_BYTES, TO_DEVICE, streams[0]); // stale-host-copy
    cudaStreamSynchronize(streams[0]);
}

SCENARIO(old_values_are_copied_and_downloaded) {
    double *x = present(1);
    double *y = present(0);
    memset(x, 0, LONG_BYTES); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    cudaMemcpyAsync(on_device(y), on_device(x), LONG_BYTES, WITHIN_DEVICE, streams[0]);
    cudaStreamSynchronize(streams[0]);
#pragma omp target update from(y[0 : LONG])
    seen = y[LONG / 2]; // stale-device-copy
}

SCENARIO(unset_array_is_copied_for_a_region) {
    double *x = filled(LONG, 1);
    double *y = present(0);
#pragma omp target enter data map(alloc : x[0 : LONG]) // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    cudaMemcpyAsync(on_device(y), on_device(x), LONG_BYTES, WITHIN_DEVICE, streams[0]);
    cudaStreamSynchronize(streams[0]);
#pragma omp target // unwritten
    for (int i = 0; i < LONG; i++) {
        y[i] += 1;
    }
}
#endif
