// Requests and the bytes of messages. One rank sends to itself.
#include "suites/hazards/variants/openmp.h"

#include <mpi.h>

#define SELF MPI_COMM_SELF

static double a[N];
static double b[N];
static double c[N];

static void receive(double *buffer) {
    MPI_Recv(buffer, N, MPI_DOUBLE, 0, 0, SELF, MPI_STATUS_IGNORE);
}

static void send(const double *buffer) {
    MPI_Send(buffer, N, MPI_DOUBLE, 0, 0, SELF);
}

static void wait_for(MPI_Request *request) {
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void wait_unless_faulty(MPI_Request *request) {
    if (!faulty) {
        wait_for(request);
    }
}

// The message has arrived, but nothing has told the program so.
SCENARIO(received_buffer_is_passed_on) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(a, N, MPI_DOUBLE, 0, 0, SELF, &request); // earlier
    send(b);
    wait_unless_faulty(&request);
    MPI_Allreduce(a, c, N, MPI_DOUBLE, MPI_SUM, SELF); // request-unfinished
    wait_for(&request);
}

SCENARIO(scalar_is_misused_after_many_right_uses) {
    for (int i = 0; i < 1000; i++) {
        MPI_Bcast(a, 1, MPI_DOUBLE, 0, SELF);
    }
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(a, N, MPI_DOUBLE, 0, 0, SELF, &request); // earlier
    send(b);
    wait_unless_faulty(&request);
    MPI_Bcast(a, 1, MPI_DOUBLE, 0, SELF); // request-unfinished
    wait_for(&request);
}

// Both sends may be complete at once, and then have the same handle.
SCENARIO(receive_into_a_buffer_being_sent) {
    MPI_Request requests[2];
    MPI_Isend(b, N, MPI_DOUBLE, 0, 0, SELF, &requests[0]);
    MPI_Isend(a, N, MPI_DOUBLE, 0, 0, SELF, &requests[1]); // earlier
    receive(c);
    MPI_Recv(faulty ? a : c, N, MPI_DOUBLE, 0, 0, SELF, MPI_STATUS_IGNORE); // request-unfinished
    wait_for(&requests[0]);
    wait_for(&requests[1]);
}

SCENARIO(waitany_completes_only_one) {
    MPI_Request requests[2];
    MPI_Irecv(a, N, MPI_DOUBLE, 0, 1, SELF, &requests[0]); // earlier
    MPI_Irecv(b, N, MPI_DOUBLE, 0, 0, SELF, &requests[1]);
    send(c);
    int index = 0;
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    MPI_Send(faulty ? a : b, N, MPI_DOUBLE, 0, 1, SELF); // request-unfinished
    wait_for(&requests[0]);
}

SCENARIO(test_that_fails_completes_nothing) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(a, N, MPI_DOUBLE, 0, 0, SELF, &request); // earlier
    int is_done = 0;
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    send(b);
    while (!faulty && !is_done) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    }
    MPI_Scan(a, c, N, MPI_DOUBLE, MPI_SUM, SELF); // request-unfinished
    wait_for(&request);
}

SCENARIO(persistent_request_is_started_again) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Recv_init(a, N, MPI_DOUBLE, 0, 0, SELF, &request);
    MPI_Start(&request);
    send(b);
    wait_for(&request);
    MPI_Startall(1, &request); // earlier
    send(b);
    wait_unless_faulty(&request);
    MPI_Reduce_scatter(a, c, (int[]){N}, MPI_DOUBLE, MPI_SUM, SELF); // request-unfinished
    wait_for(&request);
    MPI_Request_free(&request);
}

SCENARIO(collective_with_a_wrong_displacement) {
    MPI_Request request = MPI_REQUEST_NULL;
    const int half[] = {N / 2};
    const int start[] = {faulty ? N / 2 - 1 : N / 2};
    MPI_Igatherv(b, N / 2, MPI_DOUBLE, a, half, (int[]){0}, MPI_DOUBLE, 0, SELF, // earlier
                 &request);
    MPI_Scatterv(a, half, start, MPI_DOUBLE, c, N / 2, MPI_DOUBLE, 0, SELF); // request-unfinished
    wait_for(&request);
}

// A row that includes its ends shares a corner with the halo's column.
SCENARIO(faces_share_a_corner) {
    MPI_Datatype column = MPI_DATATYPE_NULL;
    MPI_Type_create_subarray(2, (int[]){8, 8}, (int[]){8, 1}, (int[]){0, 7}, MPI_ORDER_C,
                             MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(a, 1, column, 0, 0, SELF, &request); // earlier
    MPI_Type_free(&column);
    MPI_Bcast(a + 8, faulty ? 8 : 7, MPI_DOUBLE, 0, SELF); // request-unfinished
    MPI_Send(b, 8, MPI_DOUBLE, 0, 0, SELF);
    wait_for(&request);
}

#ifdef WITH_MOCK
// Any MPI can reach the host device's memory.
SCENARIO(message_from_device_memory) {
    double *y = ones(N);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(a, N, MPI_DOUBLE, 0, 0, SELF, &request);
    copy(blas[0], N, ones(N), y); // earlier
    if (!faulty) {
        cudaStreamSynchronize(streams[0]);
    }
    MPI_Send(on_device(y), N, MPI_DOUBLE, 0, 0, SELF); // missing-wait
    wait_for(&request);
}
#endif
