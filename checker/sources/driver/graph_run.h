// One launch of a graph. Each node is a timeline, and its edges are all that orders it.
#ifndef CK_SOURCES_DRIVER_GRAPH_RUN_H
#define CK_SOURCES_DRIVER_GRAPH_RUN_H

#include "checker/sources/driver/copies.h"
#include "checker/sources/driver/graph_shape.h"

typedef struct {
    uint64_t executable;
    ck_graph_shape shape;
    ck_timeline timelines;       // the first of those of its nodes
    ck_timeline finished;        // for its launches follow one another
    CK_LIST(int) order_of_steps; // node numbers, as the driver reports them
    bool is_updated;             // so the arguments and operands of its nodes are out of date
} ck_graph;

// What the driver reports of a node as it launches it.
typedef struct {
    int node; // -1 where it is not known
    int type;
    const char *kernel;
    struct ck_observation *observation;
    ck_copy copy;
    ck_range allocated;
    int64_t freed;
    void *event;
} ck_step;

typedef struct ck_graph_run {
    ck_graph *graph;
    bool is_upload;
    bool uses_places; // to tell its nodes
    CK_LIST(ck_step) steps;
} ck_graph_run;

void ck_graph_run_emit(const ck_graph_run *run, ck_operation *launch, ck_stream *stream);

#endif
