// Two ranks' long messages, against the host's own code and the two copies of a mapping.
#include "suites/hazards/variants/arrays.h"

#include <mpi.h>

#define WORLD MPI_COMM_WORLD

static int partner(void) {
    int rank = 0;
    MPI_Comm_rank(WORLD, &rank);
    return 1 - rank;
}

static void wait_for(MPI_Request *request) {
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void wait_unless_faulty(MPI_Request *request) {
    if (!faulty) {
        wait_for(request);
    }
}

static MPI_Request receive_later(double *inbox) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(inbox, LONG, MPI_DOUBLE, partner(), 0, WORLD, &request);
    return request;
}

static MPI_Request send_later(const double *outbox) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(outbox, LONG, MPI_DOUBLE, partner(), 0, WORLD, &request);
    return request;
}

// Only rank 1 is at fault.
SCENARIO(host_reads_a_pending_receive) {
    double *inbox = filled(LONG, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(inbox, LONG, MPI_DOUBLE, partner(), 0, WORLD, &request); // earlier
    MPI_Send(filled(LONG, 1), LONG, MPI_DOUBLE, partner(), 0, WORLD);
    if (!faulty || partner() == 1) {
        wait_for(&request);
    }
    seen = inbox[LONG / 2]; // request-unfinished
    wait_for(&request);
}

SCENARIO(host_reads_a_pending_sum) {
    double *terms = filled(LONG, 1);
    double *sums = filled(LONG, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(terms, sums + LONG / 2, 2, MPI_DOUBLE, MPI_SUM, WORLD, &request); // earlier
    wait_unless_faulty(&request);
    seen = sums[LONG / 2]; // request-unfinished
    wait_for(&request);
}

// Reading it meanwhile is no fault.
SCENARIO(host_refills_a_pending_send) {
    double *outbox = filled(LONG, 1);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(outbox, LONG, MPI_DOUBLE, partner(), 0, WORLD, &request); // earlier
    MPI_Recv(filled(LONG, 0), LONG, MPI_DOUBLE, partner(), 0, WORLD, MPI_STATUS_IGNORE);
    seen = outbox[LONG / 2];
    wait_unless_faulty(&request);
    outbox[LONG / 2] = 2; // request-unfinished
    wait_for(&request);
}

SCENARIO(update_refills_a_pending_send) {
    double *outbox = present(1);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(outbox, LONG, MPI_DOUBLE, partner(), 0, WORLD, &request); // earlier
    MPI_Recv(filled(LONG, 0), LONG, MPI_DOUBLE, partner(), 0, WORLD, MPI_STATUS_IGNORE);
    add_on_device(outbox, 1);
    wait_unless_faulty(&request);
#pragma omp target update from(outbox[0 : LONG]) // request-unfinished
    wait_for(&request);
}

SCENARIO(stale_host_copy_is_sent) {
    double *outbox = present(1);
    MPI_Request request = receive_later(filled(LONG, 0));
    add_on_device(outbox, 1);
    if (!faulty) {
#pragma omp target update from(outbox[0 : LONG])
    }
    MPI_Send(outbox, LONG, MPI_DOUBLE, partner(), 0, WORLD); // stale-host-copy
    wait_for(&request);
}

SCENARIO(received_values_are_not_uploaded) {
    double *inbox = present(1);
    MPI_Request request = send_later(filled(LONG, 2));
    MPI_Recv(inbox, LONG, MPI_DOUBLE, partner(), 0, WORLD, MPI_STATUS_IGNORE); // earlier
    wait_for(&request);
    if (!faulty) {
#pragma omp target update to(inbox[0 : LONG])
    }
#pragma omp target // stale-device-copy
    for (int i = 0; i < LONG; i++) {
        inbox[i] *= 2;
    }
}
