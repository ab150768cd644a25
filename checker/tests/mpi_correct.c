// Correct uses of MPI by three ranks, with buffers that lie as close together as they may.
#include "suites/hazards/variants/scenario.h"

#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD

enum {
    RANKS = 3,
    SIDE = 8,
    CELLS = SIDE * SIDE,
};

static int rank;
static int left;
static int right;
static double a[CELLS];
static double b[CELLS];
static MPI_Request requests[8];

static void wait_for(int count) {
    MPI_Status statuses[8];
    MPI_Waitall(count, requests, statuses);
}

// This meets any request that the checker takes to own some of these cells.
static void overwrite(double *cells, int count) {
    MPI_Allreduce(MPI_IN_PLACE, cells, count, MPI_DOUBLE, MPI_MAX, MPI_COMM_SELF);
}

static MPI_Datatype committed(MPI_Datatype type) {
    MPI_Type_commit(&type);
    return type;
}

static MPI_Datatype column(int index) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_subarray(2, (int[]){SIDE, SIDE}, (int[]){SIDE, 1}, (int[]){0, index},
                             MPI_ORDER_C, MPI_DOUBLE, &type);
    return committed(type);
}

// Each type is freed at once, so that the next may get its handle.
static void exchange_halos(void) {
    const int columns[] = {0, SIDE - 1, 1, SIDE - 2};
    for (int i = 0; i < 4; i++) {
        MPI_Datatype type = column(columns[i]);
        if (i < 2) {
            MPI_Irecv(a, 1, type, i == 0 ? left : right, 0, WORLD, &requests[i]);
        } else {
            MPI_Isend(a, 1, type, i == 2 ? left : right, 0, WORLD, &requests[i]);
        }
        MPI_Type_free(&type);
    }
    overwrite(a + SIDE + 2, SIDE - 4);
    wait_for(4);
}

static void use_no_bytes(void) {
    MPI_Irecv(a, CELLS, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD, &requests[0]);
    MPI_Isend(a, CELLS, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD, &requests[1]);
    MPI_Irecv(a, 0, MPI_DOUBLE, left, 0, WORLD, &requests[2]);
    MPI_Isend(a, 0, MPI_DOUBLE, right, 0, WORLD, &requests[3]);
    MPI_Message message = MPI_MESSAGE_NO_PROC;
    MPI_Imrecv(a, CELLS, MPI_DOUBLE, &message, &requests[4]);
    overwrite(a, CELLS);
    wait_for(5);
}

static void interleave(void) {
    MPI_Datatype alternate = MPI_DATATYPE_NULL;
    MPI_Type_vector(CELLS / 2, 1, 2, MPI_DOUBLE, &alternate);
    MPI_Type_commit(&alternate);
    MPI_Irecv(a, 1, alternate, left, 0, WORLD, &requests[0]);
    MPI_Isend(a + 1, 1, alternate, right, 0, WORLD, &requests[1]);
    wait_for(2);
    MPI_Type_free(&alternate);
}

static void send_from_bottom(void) {
    double on_stack = rank;
    MPI_Aint places[2];
    MPI_Get_address(&on_stack, &places[0]);
    MPI_Get_address(a, &places[1]);
    MPI_Datatype both = MPI_DATATYPE_NULL;
    MPI_Type_create_hindexed_block(2, 1, places, MPI_DOUBLE, &both);
    MPI_Type_commit(&both);
    MPI_Isend(MPI_BOTTOM, 1, both, right, 0, WORLD, &requests[0]);
    MPI_Irecv(a + 1, 2, MPI_DOUBLE, left, 0, WORLD, &requests[1]);
    wait_for(2);
    MPI_Type_free(&both);
}

static void use_displacements(void) {
    const int counts[RANKS] = {2, 2, 2};
    MPI_Ialltoallv(a, counts, (int[]){4, 12, 20}, MPI_DOUBLE, a + 1, counts, (int[]){23, 7, 15},
                   MPI_DOUBLE, WORLD, &requests[0]);
    overwrite(a, 4);
    overwrite(a + 10, 2);
    wait_for(1);

    const MPI_Datatype types[RANKS] = {MPI_DOUBLE, MPI_DOUBLE, MPI_DOUBLE};
    MPI_Ialltoallw(a, counts, (int[]){16, 48, 80}, types, b, counts, (int[]){80, 48, 16}, types,
                   WORLD, &requests[0]);
    overwrite(a + 4, 2);
    overwrite(b + 8, 2);
    wait_for(1);
#if MPI_VERSION >= 4
    MPI_Iallgatherv_c(a, 2, MPI_DOUBLE, b, (MPI_Count[]){2, 2, 2}, (MPI_Aint[]){2, 6, 10},
                      MPI_DOUBLE, WORLD, &requests[0]);
    overwrite(b, 2);
    overwrite(b + 4, 2);
    wait_for(1);
#endif
}

static void pass_ignored_arguments(void) {
    if (rank == 0) {
        MPI_Igatherv(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, a, (int[]){1, 1, 1}, (int[]){0, 1, 2},
                     MPI_DOUBLE, 0, WORLD, &requests[0]);
    } else {
        MPI_Igatherv(b, 1, MPI_DOUBLE, a, NULL, NULL, MPI_DATATYPE_NULL, 0, WORLD, &requests[0]);
    }
    MPI_Ireduce(b, a + 3, 1, MPI_DOUBLE, MPI_SUM, 1, WORLD, &requests[1]);
    MPI_Iexscan(b, a + 4, 1, MPI_DOUBLE, MPI_SUM, WORLD, &requests[2]);
    MPI_Ireduce_scatter(b, a + 5, (int[]){1, 2, 3}, MPI_DOUBLE, MPI_SUM, WORLD, &requests[3]);
    overwrite(a, rank == 0 ? 0 : 3);
    overwrite(a + 3, rank == 1 ? 0 : 1);
    overwrite(a + 6 + rank, 1);
    overwrite(b + 6, 1);
    MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
    a[4] = 0; // rank 0's result is undefined
    wait_for(4);
}

static void span_two_groups(void) {
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm both = MPI_COMM_NULL;
    MPI_Comm_split(WORLD, rank == 2, 0, &own);
    MPI_Intercomm_create(own, 0, WORLD, rank == 2 ? 0 : 2, 0, &both);
    const int roots[RANKS] = {MPI_ROOT, MPI_PROC_NULL, 0};
    MPI_Igather(a, 1, MPI_DOUBLE, b, 1, MPI_DOUBLE, roots[rank], both, &requests[0]);
    overwrite(a, rank == 2 ? 0 : 1);
    overwrite(b + (rank == 0), 2);
    wait_for(1);
    MPI_Comm_free(&both);
    MPI_Comm_free(&own);
}

static void meet_neighbours(void) {
    MPI_Comm line = MPI_COMM_NULL;
    MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
    MPI_Ineighbor_alltoall(a, 1, MPI_DOUBLE, b, 1, MPI_DOUBLE, line, &requests[0]);
    overwrite(b, rank == 0);
    overwrite(b + 2, 1);
    wait_for(1);
    MPI_Comm_free(&line);

    MPI_Comm ring = MPI_COMM_NULL;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &left, MPI_UNWEIGHTED, 1, &right, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &ring);
    MPI_Ineighbor_allgather(a, 1, MPI_DOUBLE, b, 1, MPI_DOUBLE, ring, &requests[0]);
    overwrite(b + 1, 1);
    wait_for(1);
    MPI_Comm_free(&ring);
}

static bool poll_pair(int way) {
    int done = 0;
    int indices[2];
    MPI_Status statuses[2];
    if (way == 0) {
        MPI_Testall(2, requests, &done, statuses);
    } else if (way == 1) {
        MPI_Testany(2, requests, indices, &done, statuses);
    } else if (way == 2) {
        MPI_Testsome(2, requests, &done, indices, statuses);
    } else {
        MPI_Waitsome(2, requests, &done, indices, statuses);
    }
    return requests[0] == MPI_REQUEST_NULL && requests[1] == MPI_REQUEST_NULL;
}

static void complete_in_every_way(void) {
    for (int way = 0; way < 4; way++) {
        MPI_Irecv(a, 1, MPI_DOUBLE, left, 0, WORLD, &requests[0]);
        MPI_Isend(a + 1, 1, MPI_DOUBLE, right, 0, WORLD, &requests[1]);
        while (!poll_pair(way)) {
        }
        overwrite(a, 2);
    }
    MPI_Irecv(a, 1, MPI_DOUBLE, left, 0, WORLD, &requests[0]);
    MPI_Isend(a + 1, 1, MPI_DOUBLE, right, 0, WORLD, &requests[1]);
    MPI_Request_free(&requests[1]);
    for (int done = 0; !done;) {
        MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD); // so the freed send has arrived
    overwrite(a, 2);
    MPI_Irecv(a, 1, MPI_DOUBLE, left, 1, WORLD, &requests[1]);
    MPI_Cancel(&requests[1]);
    wait_for(2);
    overwrite(a, 1);
}

// Short sends may all have one handle.
static void copy_handles(void) {
    for (int i = 0; i < 3; i++) {
        MPI_Request made = MPI_REQUEST_NULL;
        MPI_Isend(a + i, 1, MPI_DOUBLE, right, 0, WORLD, &made);
        requests[i] = made;
    }
    for (int i = 0; i < 3; i++) {
        MPI_Recv(b + i, 1, MPI_DOUBLE, left, 0, WORLD, MPI_STATUS_IGNORE);
    }
    for (int i = 2; i >= 0; i--) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        overwrite(a + i, 1);
    }
}

static void send_buffered(void) {
    static char space[sizeof a + MPI_BSEND_OVERHEAD];
    MPI_Buffer_attach(space, sizeof space);
    MPI_Bsend(a, CELLS, MPI_DOUBLE, right, 0, WORLD);
    MPI_Recv(a, CELLS, MPI_DOUBLE, left, 0, WORLD, MPI_STATUS_IGNORE);
    void *detached = NULL;
    int size = 0;
    MPI_Buffer_detach((void *)&detached, &size);
}

static void print_errors(void) {
    MPI_Comm lenient = MPI_COMM_NULL;
    MPI_Comm_dup(WORLD, &lenient);
    MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
    const int errors[] = {
        MPI_Send(a, 1, MPI_DATATYPE_NULL, right, 0, lenient),
        MPI_Send(a, -1, MPI_DOUBLE, right, 0, lenient),
        MPI_Irecv(a, 1, MPI_DOUBLE, RANKS, 0, lenient, &requests[0]),
    };
    overwrite(a, 1);
    for (int i = 0; i < 3 && rank == 0; i++) {
        int class = 0;
        MPI_Error_class(errors[i], &class);
        printf("error %d\n", class);
    }
    MPI_Comm_free(&lenient);
}

SCENARIO(close_buffers) {
    MPI_Comm_rank(WORLD, &rank);
    left = (rank + RANKS - 1) % RANKS;
    right = (rank + 1) % RANKS;
    void (*const steps[])(void) = {exchange_halos,   use_no_bytes,      interleave,
                                   send_from_bottom, use_displacements, pass_ignored_arguments,
                                   span_two_groups,  meet_neighbours,   complete_in_every_way,
                                   copy_handles,     send_buffered,     print_errors};
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++) {
        for (int i = 0; i < CELLS; i++) {
            a[i] = b[i] = CELLS * rank + i;
        }
        steps[step]();
        double sum = 0;
        for (int i = 0; i < CELLS; i++) {
            sum += i * (a[i] + 2 * b[i]);
        }
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        if (rank == 0) {
            printf("%.0f\n", sum);
        }
    }
}
