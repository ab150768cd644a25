#include "offload/ranks.h"

#include "offload/errors.h"
#include "offload/mpi_check.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Long messages go in pieces: MPI counts are ints, and a sum needs scratch for each piece.
enum {
    PIECE = 1 << 24
};

static sd_group node = {.size = 1};

bool sd_requests_poll(int count, MPI_Request *requests) {
    int done = 0;
    CHECK_MPI(MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE));
    return done;
}

void sd_requests_wait(int count, MPI_Request *requests) {
    while (!sd_requests_poll(count, requests)) {
        sched_yield();
    }
}

static sd_group group_of(MPI_Comm comm) {
    sd_group group = {.comm = comm};
    CHECK_MPI(MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN));
    CHECK_MPI(MPI_Comm_rank(comm, &group.rank));
    CHECK_MPI(MPI_Comm_size(comm, &group.size));
    return group;
}

void sd_ranks_start(int *argc, char ***argv) {
    sd_ranks_start_at_level(argc, argv, MPI_THREAD_FUNNELED);
}

void sd_ranks_start_at_level(int *argc, char ***argv, int thread_level) {
    int provided = 0;
    CHECK_MPI(MPI_Init_thread(argc, argv, thread_level, &provided));
    sd_world_set(group_of(MPI_COMM_WORLD));
    if (provided < MPI_THREAD_FUNNELED) {
        SD_FAIL(SD_EXIT_FAILURE, "this MPI library doesn't allow threads in the program");
    }

    MPI_Comm shared = MPI_COMM_NULL;
    CHECK_MPI(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared));
    node = group_of(shared);
}

void sd_ranks_stop(void) {
    sd_group_free(&node);
    CHECK_MPI(MPI_Finalize());
}

sd_group sd_node(void) {
    return node;
}

sd_range sd_share(int total, int parts, int part) {
    const int base = total / parts;
    const int larger_parts = total % parts;
    if (part < larger_parts) {
        return (sd_range){.first = part * (base + 1), .count = base + 1};
    }
    return (sd_range){.first = part * base + larger_parts, .count = base};
}

sd_group sd_group_split(sd_group parent, int colour) {
    MPI_Comm comm = MPI_COMM_NULL;
    CHECK_MPI(MPI_Comm_split(parent.comm, colour, parent.rank, &comm));
    return group_of(comm);
}

void sd_group_free(sd_group *group) {
    CHECK_MPI(MPI_Comm_free(&group->comm));
}

static int piece_length(size_t remaining) {
    return remaining < PIECE ? (int)remaining : PIECE;
}

void sd_group_broadcast(sd_group group, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += PIECE) {
        MPI_Request request = MPI_REQUEST_NULL;
        const int length = piece_length(bytes - done);
        CHECK_MPI(MPI_Ibcast((char *)data + done, length, MPI_BYTE, 0, group.comm, &request));
        sd_requests_wait(1, &request);
    }
}

void sd_group_exchange(sd_group group, int item_doubles, const double *source, const sd_range *sent,
                       double *target, const sd_range *received) {
    int send_first[group.size];
    int send_count[group.size];
    int receive_first[group.size];
    int receive_count[group.size];
    for (int rank = 0; rank < group.size; rank++) {
        send_first[rank] = sent[rank].first;
        send_count[rank] = sent[rank].count;
        receive_first[rank] = received[rank].first;
        receive_count[rank] = received[rank].count;
    }

    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(MPI_Type_contiguous(item_doubles, MPI_DOUBLE, &item));
    CHECK_MPI(MPI_Type_commit(&item));
    CHECK_MPI(MPI_Ialltoallv(source, send_count, send_first, item, target, receive_count,
                             receive_first, item, group.comm, &request));
    sd_requests_wait(1, &request);
    CHECK_MPI(MPI_Type_free(&item));
}

// Each rank adds up one slice of the values, and then hands its sums to all.
static void sum_piece(sd_group group, double *values, int count) {
    const int length = sd_share(count, group.size, group.rank).count;
    sd_range slices[group.size];
    sd_range terms_from[group.size];
    sd_range own_sums[group.size];
    for (int rank = 0; rank < group.size; rank++) {
        slices[rank] = sd_share(count, group.size, rank);
        terms_from[rank] = (sd_range){.first = rank * length, .count = length};
        own_sums[rank] = (sd_range){.first = 0, .count = length};
    }

    double *terms = sd_host_alloc((size_t)length * group.size, sizeof *terms);
    sd_group_exchange(group, 1, values, slices, terms, terms_from);
    for (int rank = 1; rank < group.size; rank++) {
        for (int i = 0; i < length; i++) {
            terms[i] += terms[rank * length + i];
        }
    }
    sd_group_exchange(group, 1, terms, own_sums, values, slices);
    free(terms);
}

void sd_group_sum(sd_group group, double *values, size_t count) {
    if (group.size == 1) {
        return;
    }
    for (size_t done = 0; done < count; done += PIECE) {
        sum_piece(group, values + done, piece_length(count - done));
    }
}

double sd_group_max(sd_group group, double value) {
    double largest = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_MPI(MPI_Iallreduce(&value, &largest, 1, MPI_DOUBLE, MPI_MAX, group.comm, &request));
    sd_requests_wait(1, &request);
    return largest;
}

void sd_mpi_version(char *text, size_t size) {
    char banner[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    CHECK_MPI(MPI_Get_library_version(banner, &length));

    char number[32];
    if (sscanf(banner, "MPICH Version: %31s", number) == 1) {
        snprintf(text, size, "MPICH %s", number);
    } else {
        snprintf(text, size, "%.*s", (int)strcspn(banner, ",\n"), banner);
    }
}
