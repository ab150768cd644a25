// A graph's nodes and edges, as they were when it was instantiated. Child graphs are flattened.
#ifndef CK_SOURCES_DRIVER_GRAPH_SHAPE_H
#define CK_SOURCES_DRIVER_GRAPH_SHAPE_H

#include "checker/engine/index.h"
#include "checker/sources/cuda/arguments.h"
#include "checker/sources/cuda/notes.h"

typedef struct {
    int type;
    ck_note note;
    ck_addresses arguments; // of a kernel
    CK_LIST(int) successors;
    int predecessors;
} ck_node;

typedef struct {
    CK_LIST(ck_node) nodes;
    CK_LIST(int) sorted; // so that each comes after its predecessors
    ck_index by_handle;
    bool is_whole;
    bool has_conditions;
    bool allocates;
} ck_graph_shape;

// These let go of the lock.
ck_graph_shape ck_graph_shape_of(void *graph);
void ck_graph_copy_notes(void *original, void *clone);
void ck_graph_forget_notes(void *graph);

// Whether the edges allow only one order.
bool ck_graph_is_chain(const ck_graph_shape *shape);

// -1 for a handle that is not one of its nodes'.
int ck_graph_node_number(const ck_graph_shape *shape, void *handle);

void ck_graph_shape_free(ck_graph_shape *shape);

#endif
