// Messages that are shorter than their buffers, operations with no request, and late misuse. One
// rank sends to itself.
#include "suites/hazards/variants/arrays.h"

#include <mpi.h>

#define SELF MPI_COMM_SELF

static MPI_Request send_later(int count) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(filled(LONG, 2), count, MPI_DOUBLE, 0, 0, SELF, &request);
    return request;
}

static void wait_for(MPI_Request *request) {
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static double *pinned(void) {
    double *array = NULL;
    cudaMallocHost((void **)&array, LONG_BYTES);
    return array;
}

SCENARIO(message_reaches_into_a_pending_upload) {
    double *inbox = pinned();
    double *x = on_device(ones(N));
    MPI_Request request = send_later(N + faulty);
    cudaMemcpyAsync(x, inbox + N, N * sizeof *x, TO_DEVICE, streams[0]); // earlier
    MPI_Recv(inbox, LONG, MPI_DOUBLE, 0, 0, SELF, MPI_STATUS_IGNORE);    // missing-wait
    wait_for(&request);
}

SCENARIO(exchange_reaches_into_a_pending_receive) {
    double *inbox = filled(LONG, 0);
    double *outbox = filled(LONG, 1);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    MPI_Irecv(inbox + N, 1, MPI_DOUBLE, 0, 1, SELF, &request);      // earlier
    MPI_Sendrecv(outbox, N + faulty, MPI_DOUBLE, 0, 0, inbox, LONG, // request-unfinished
                 MPI_DOUBLE, 0, 0, SELF, &status);
    MPI_Send(outbox, 1, MPI_DOUBLE, 0, 1, SELF);
    wait_for(&request);
}

SCENARIO(only_the_expected_length_is_uploaded) {
    double *inbox = present(1);
    MPI_Request requests[2] = {send_later(faulty ? LONG : LONG / 2)};
    MPI_Irecv(inbox, LONG, MPI_DOUBLE, 0, 0, SELF, &requests[1]); // earlier
    wait_for(&requests[0]);
    wait_for(&requests[1]);
#pragma omp target update to(inbox[0 : LONG / 2])
#pragma omp target // stale-device-copy
    for (int i = 0; i < LONG; i++) {
        inbox[i] *= 2;
    }
}

SCENARIO(last_of_many_receives_is_read_early) {
    double *inbox = filled(LONG, 0);
    double *outbox = filled(LONG, 1);
    for (int step = 5000; step >= 0; step--) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Irecv(inbox, N, MPI_DOUBLE, 0, 0, SELF, &request); // earlier
        MPI_Send(outbox, N, MPI_DOUBLE, 0, 0, SELF);
        if (step > 0 || !faulty) {
            wait_for(&request);
        }
        seen = inbox[0]; // request-unfinished
        wait_for(&request);
    }
}

SCENARIO(one_of_a_hundred_receives_is_read_early) {
    enum {
        COUNT = 100
    };
    double *inboxes[COUNT];
    MPI_Request requests[COUNT];
    for (int i = 0; i < COUNT; i++) {
        inboxes[i] = filled(LONG, 0);
        MPI_Irecv(inboxes[i], LONG, MPI_DOUBLE, 0, 0, SELF, &requests[i]); // earlier
    }
    for (int i = 0; i < COUNT; i++) {
        MPI_Send(NULL, 0, MPI_DOUBLE, 0, 0, SELF);
    }
    for (int i = 0; i < COUNT - faulty; i++) {
        wait_for(&requests[i]);
    }
    seen = inboxes[COUNT - 1][0]; // request-unfinished
    wait_for(&requests[COUNT - 1]);
}

static MPI_Win new_window(void) {
    double *memory = NULL;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_allocate(LONG_BYTES, sizeof(double), MPI_INFO_NULL, SELF, (void *)&memory, &window);
    return window;
}

SCENARIO(source_of_a_put_is_refilled_before_the_fence) {
    double *outbox = filled(LONG, 1);
    MPI_Win window = new_window();
    MPI_Win_fence(0, window);
    MPI_Put(outbox, LONG, MPI_DOUBLE, 0, 0, LONG, MPI_DOUBLE, window); // earlier
    if (!faulty) {
        MPI_Win_fence(0, window);
    }
    *(volatile double *)&outbox[LONG / 2] = 2; // request-unfinished
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

SCENARIO(result_of_a_get_is_uploaded_before_the_flush) {
    double *inbox = present(1);
    MPI_Win window = new_window();
    MPI_Win_lock_all(0, window);
    MPI_Get(inbox, LONG, MPI_DOUBLE, 0, 0, LONG, MPI_DOUBLE, window); // earlier
    if (!faulty) {
        MPI_Win_flush_local(0, window);
    }
#pragma omp target update to(inbox[0 : LONG]) // request-unfinished
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

#ifdef WITH_MOCK
// Any MPI can reach the host device's memory.
SCENARIO(tail_of_a_receive_on_the_device_is_unset) {
    double *inbox = unset(N);
    MPI_Request requests[2] = {send_later(N - faulty)};
    MPI_Irecv(on_device(inbox), N, MPI_DOUBLE, 0, 0, SELF, &requests[1]);
    for (int i = 0, index = 0; i < 2; i++) {
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    }
    copy(blas[0], N, inbox, ones(N)); // unwritten
}
#endif
