// This process's place among all ranks, which even a failure needs to know.
#ifndef SD_OFFLOAD_WORLD_H
#define SD_OFFLOAD_WORLD_H

#include <mpi.h>

typedef struct {
    MPI_Comm comm;
    int rank;
    int size;
} sd_group;

// One rank, until sd_ranks_start has set it.
sd_group sd_world(void);
void sd_world_set(sd_group group);

// Ends all ranks with `status`, without their help.
_Noreturn void sd_ranks_abort(int status);

#endif
