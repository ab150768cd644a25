// A graph's nodes and edges, as they were when it was instantiated. Child graphs are flattened.
#ifndef CK_SOURCES_DRIVER_GRAPH_SHAPE_H
#define CK_SOURCES_DRIVER_GRAPH_SHAPE_H

#include "checker/engine/index.h"
#include "checker/sources/cuda/notes.h"
#include "checker/sources/driver/kernels.h"

#include <cuda.h>

// When the second of two nodes may start.
typedef enum {
    CK_AFTER_END,
    CK_AFTER_TRIGGER, // it follows the first once it has waited for that grid
    CK_AFTER_START,
} ck_edge_kind;

typedef struct {
    int node;
    ck_edge_kind kind;
} ck_edge;

typedef struct {
    int type;
    ck_note note;
    ck_kernel_call kernel;
    ck_grid grid;
    CK_LIST(ck_edge) successors;
    CK_LIST(ck_edge) predecessors;
} ck_node;

typedef struct {
    CK_LIST(ck_node) nodes;
    CK_LIST(int) sorted; // so that each comes after its predecessors
    ck_index by_handle;
    bool is_whole; // its edges are known, and so is the node of each report
    bool has_conditions;
    bool allocates;
} ck_graph_shape;

// These let go of the lock.
ck_graph_shape ck_graph_shape_of(void *graph);

// Takes over the arguments and notes of a graph with the same nodes and edges, or gives false.
bool ck_graph_shape_update(ck_graph_shape *shape, void *graph);

// The same for one node. It gives false for a library's, whose operands no longer follow.
bool ck_graph_shape_set_kernel(ck_graph_shape *shape, void *handle,
                               const CUDA_KERNEL_NODE_PARAMS_v2 *given);

void ck_graph_copy_notes(void *original, void *clone);
void ck_graph_forget_notes(void *graph);

// Whether the edges allow only one order.
bool ck_graph_is_chain(const ck_graph_shape *shape);

// -1 for a handle that is not one of its nodes'.
int ck_graph_node_number(const ck_graph_shape *shape, void *handle);

void ck_graph_shape_free(ck_graph_shape *shape);

#endif
