// Correct programs of two ranks, whose watched arrays MPI copies through the system.
#include "suites/hazards/variants/arrays.h"

#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum {
    HALF = 1 << 16, // far above any library's limit for eager messages
    WHOLE = 2 * HALF,
    LATENESS_MICROSECONDS = 20000,
    POLL_MICROSECONDS = 1000,
};

static int rank;

// One rank stays outside MPI while the other works on its messages.
static void exchange(double *x, int late_rank) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(x + HALF, HALF, MPI_DOUBLE, 1 - rank, 0, WORLD, &requests[0]);
    MPI_Isend(x, HALF, MPI_DOUBLE, 1 - rank, 0, WORLD, &requests[1]);
    MPI_Barrier(WORLD);
    if (rank == late_rank) {
        usleep(LATENESS_MICROSECONDS);
    }
    MPI_Waitall(2, requests, statuses);
}

static void first_is_late(double *x) {
    exchange(x, 0);
}

static void second_is_late(double *x) {
    exchange(x, 1);
}

// A collective passes on what it has received, which the other rank may fetch between two polls.
static void reduce_while_polling(double *x) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(x, x + HALF, HALF, MPI_DOUBLE, MPI_SUM, WORLD, &request);
    for (int done = 0; !done;) {
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        usleep(POLL_MICROSECONDS);
    }
}

static void gather_in_place(double *x) {
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, x, HALF, MPI_DOUBLE, WORLD);
}

// The rest of the buffer stays as it is, on both sides.
static void receive_less(double *x) {
    MPI_Sendrecv(x, HALF / 2, MPI_DOUBLE, 1 - rank, 0, x + HALF, HALF, MPI_DOUBLE, 1 - rank, 0,
                 WORLD, MPI_STATUS_IGNORE);
}

static void put_into_a_window(double *x) {
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create(x + HALF, HALF * sizeof *x, sizeof *x, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(x, HALF, MPI_DOUBLE, 1 - rank, 0, HALF, MPI_DOUBLE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void pass_through_a_file(double *x) {
    const MPI_Offset bytes = HALF * sizeof *x;
    MPI_File file = MPI_FILE_NULL;
    MPI_File_open(MPI_COMM_SELF, rank == 0 ? "first" : "second",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, bytes, x, HALF, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, bytes, x + HALF, HALF, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

SCENARIO(long_messages) {
    MPI_Comm_rank(WORLD, &rank);
    double *x = filled(WHOLE, rank + 1);
    void (*const steps[])(double *) = {first_is_late,      second_is_late, reduce_while_polling,
                                       gather_in_place,    receive_less,   put_into_a_window,
                                       pass_through_a_file};
#pragma omp target data map(to : x[0 : WHOLE])
    for (size_t step = 0; step < sizeof steps / sizeof *steps; step++) {
#pragma omp target
        for (int i = 0; i < HALF; i++) {
            x[i] += x[HALF + i] + i % 7;
        }
#pragma omp target update from(x[0 : HALF])
        steps[step](x);
#pragma omp target update to(x[0 : WHOLE])
        double sum = sum_of(x, WHOLE);
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        if (rank == 0) {
            printf("%.0f\n", sum);
        }
    }
}
