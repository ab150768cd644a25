// One launch of a graph. Each node is a timeline, and its edges are all that orders it.
#ifndef CK_SOURCES_DRIVER_GRAPH_RUN_H
#define CK_SOURCES_DRIVER_GRAPH_RUN_H

#include "checker/sources/driver/copies.h"
#include "checker/sources/driver/graph_shape.h"
#include "checker/sources/footprint/observer.h"

typedef struct {
    uint64_t executable;
    ck_graph_shape shape;
    ck_timeline timelines;       // the first of those of its nodes
    ck_timeline finished;        // for its launches follow one another
    CK_LIST(int) order_of_steps; // node numbers, as the driver reports them
    bool is_updated;             // so the arguments and operands of its nodes are out of date
    bool is_for_kernels; // which launch it with the probe's argument of its last run or upload
    bool launches_graphs;
} ck_graph;

// What the driver reports of a node as it launches it.
typedef struct {
    int node; // -1 where it is not known
    int type;
    const char *kernel;
    void *module;
    unsigned part; // of the observation
    bool is_seen;
    ck_copy copy;
    ck_range allocated;
    int64_t freed;
    void *event;
} ck_step;

typedef struct ck_graph_run {
    ck_graph *graph;
    bool uses_places; // to tell its nodes
    CK_LIST(ck_step) steps;
    ck_launch *launches; // for each node; NULL for an upload
    bool is_sampled_out;
    ck_observation *observation;
} ck_graph_run;

// The kernels of a graph share the probe's argument. So all are observed, if the policy wants one.
void ck_graph_run_prepare(ck_graph_run *run, ck_operation *launch, ck_stream *stream);

void ck_graph_run_emit(const ck_graph_run *run, ck_operation *launch, ck_stream *stream);

#endif
