// The ranks with which a collective call exchanges blocks.
#ifndef CK_SOURCES_MPI_PEERS_H
#define CK_SOURCES_MPI_PEERS_H

#include "checker/sources/mpi/library.h"

typedef struct {
    int count;
    int *ranks; // of neighbours, which may be MPI_PROC_NULL; or else NULL
} ck_peer_list;

typedef struct {
    int rank;
    int size; // of the local group
    bool is_between_groups;
    ck_peer_list sources;
    ck_peer_list targets;
} ck_peers;

// These let go of the lock, and need a valid communicator.
ck_peers ck_peers_in(ck_handle communicator);
ck_peers ck_neighbours_in(ck_handle communicator);

void ck_peers_free(const ck_peers *peers);

static inline bool ck_peer_exists(ck_peer_list list, int index) {
    return list.ranks == NULL || list.ranks[index] != ck_mpi.no_rank;
}

#endif
