// Nonblocking messages between each rank of a group and all the others.
#ifndef SD_OFFLOAD_MESSAGES_H
#define SD_OFFLOAD_MESSAGES_H

#include "offload/ranks.h"

#include <stdbool.h>

// The doubles first, first + 1, ..., first + count - 1 of an array.
typedef struct {
    size_t first;
    size_t count;
} sd_part;

// Rank r gets the part `sent[r]` of `source`, and what it sends becomes the part `received[r]` of
// `target`.
typedef struct {
    sd_group group;
    const double *source;
    const sd_part *sent;
    double *target;
    const sd_part *received;
} sd_all_to_all;

// Those in flight. Start from {0}.
typedef struct {
    MPI_Request *requests;
    int count;
} sd_messages;

// Leaves out the rank's own part. All ranks start their sets of messages in the same order.
void sd_messages_start(sd_messages *messages, const sd_all_to_all *plan);

// Lets MPI move them on, without waiting. Returns whether all are done.
bool sd_messages_poll(sd_messages *messages);

void sd_messages_wait(sd_messages *messages);

// Whether the MPI library says that it takes addresses in an NVIDIA GPU's memory.
bool sd_mpi_is_gpu_aware(void);

#endif
