#include "checker/sources/mpi/peers.h"

#include "checker/engine/memory.h"
#include "checker/process/lock.h"

enum {
    DISTRIBUTED_GRAPH = 3 // in both libraries
};

static ck_peers ask_for_peers(ck_handle communicator) {
    ck_peers peers = {0};
    int is_between_groups = 0;
    ck_pmpi.Comm_rank(communicator, &peers.rank);
    ck_pmpi.Comm_size(communicator, &peers.size);
    ck_pmpi.Comm_test_inter(communicator, &is_between_groups);
    peers.is_between_groups = is_between_groups != 0;
    peers.sources.count = peers.size;
    if (peers.is_between_groups) {
        ck_pmpi.Comm_remote_size(communicator, &peers.sources.count);
    }
    peers.targets = peers.sources;
    return peers;
}

static ck_peer_list list_of(int count) {
    return (ck_peer_list){count, ck_allocated(calloc(count + 1, sizeof(int)))};
}

static ck_peer_list neighbours_on_grid(ck_handle communicator) {
    int dimensions = 0;
    ck_pmpi.Cartdim_get(communicator, &dimensions);
    const ck_peer_list list = list_of(2 * dimensions);
    for (int i = 0; i < list.count; i += 2) {
        ck_pmpi.Cart_shift(communicator, i / 2, 1, &list.ranks[i], &list.ranks[i + 1]);
    }
    return list;
}

static ck_peers neighbours_in_distributed_graph(ck_handle communicator) {
    int sources = 0;
    int targets = 0;
    int is_weighted = 0;
    ck_pmpi.Dist_graph_neighbors_count(communicator, &sources, &targets, &is_weighted);
    const ck_peers peers = {.sources = list_of(sources), .targets = list_of(targets)};
    int *weights = list_of(sources + targets).ranks;
    ck_pmpi.Dist_graph_neighbors(communicator, sources, peers.sources.ranks, weights, targets,
                                 peers.targets.ranks, weights + sources);
    free(weights);
    return peers;
}

static ck_peers ask_for_neighbours(ck_handle communicator) {
    ck_peers peers = {0};
    int topology = 0;
    ck_pmpi.Topo_test(communicator, &topology);
    if (topology == ck_mpi.cartesian) {
        peers.sources = neighbours_on_grid(communicator);
        peers.targets = neighbours_on_grid(communicator);
    } else if (topology == ck_mpi.graph) {
        ck_pmpi.Comm_rank(communicator, &peers.rank);
        ck_pmpi.Graph_neighbors_count(communicator, peers.rank, &peers.sources.count);
        peers.targets = peers.sources;
    } else if (topology == DISTRIBUTED_GRAPH) {
        peers = neighbours_in_distributed_graph(communicator);
    }
    return peers;
}

ck_peers ck_peers_in(ck_handle communicator) {
    return CK_IGNORED(ask_for_peers(communicator));
}

ck_peers ck_neighbours_in(ck_handle communicator) {
    return CK_IGNORED(ask_for_neighbours(communicator));
}

void ck_peers_free(const ck_peers *peers) {
    free(peers->sources.ranks);
    free(peers->targets.ranks);
}
