// MPI ranks, and checked collectives on host memory.
#ifndef SD_OFFLOAD_RANKS_H
#define SD_OFFLOAD_RANKS_H

#include "offload/world.h"

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

// The items first, first + 1, ..., first + count - 1.
typedef struct {
    int first;
    int count;
} sd_range;

// Starts MPI for calls from the main thread only.
void sd_ranks_start(int *argc, char ***argv);

// Asks for a higher `thread_level`. MPI_Query_thread tells whether it was granted.
void sd_ranks_start_at_level(int *argc, char ***argv, int thread_level);

void sd_ranks_stop(void);

sd_group sd_node(void); // the ranks on this rank's node

// Part number `part` of `total` items dealt in order into `parts` parts of nearly equal size.
sd_range sd_share(int total, int parts, int part);

// The ranks of `parent` that pass the same `colour`, in their old order.
sd_group sd_group_split(sd_group parent, int colour);
void sd_group_free(sd_group *group);

// Lets MPI move the requests on, without waiting. Returns whether all are done.
bool sd_requests_poll(int count, MPI_Request *requests);

// MPI_Waitall spins, which starves the other ranks wherever they outnumber the cores. This yields.
void sd_requests_wait(int count, MPI_Request *requests);

// Copies the bytes of the group's rank 0 to the others.
void sd_group_broadcast(sd_group group, void *data, size_t bytes);

// Replaces `values` by their sums over the group. Terms are added in rank order, so the bits
// don't depend on the MPI library's algorithm or on where the ranks run.
void sd_group_sum(sd_group group, double *values, size_t count);

double sd_group_max(sd_group group, double value);

// All-to-all in items of `item_doubles` doubles. Rank r gets the items `sent[r]` of `source`,
// and what rank r sends arrives as the items `received[r]` of `target`.
void sd_group_exchange(sd_group group, int item_doubles, const double *source, const sd_range *sent,
                       double *target, const sd_range *received);

// Writes the MPI library's name and version.
void sd_mpi_version(char *text, size_t size);

#endif
