#include "checker/sources/driver/graph_run.h"

#include "checker/ledger/ledger.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/driver/allocations.h"
#include "checker/sources/driver/launches.h"
#include "checker/sources/footprint/observer.h"

static void emit_operands(const ck_accesses *operands, ck_access access) {
    if (operands->count > 0) {
        ck_count(CK_LIBRARY_CALLS);
    }
    for (int i = 0; i < operands->count; i++) {
        ck_event event = {CK_ACCESS, .access = operands->items[i]};
        event.access.timeline = access.timeline;
        event.access.operation = access.operation;
        event.access.flags |= access.flags;
        ck_emit(&event);
    }
}

static void emit_kernel(const ck_step *step, ck_access access, ck_author author,
                        ck_addresses arguments) {
    ck_count(CK_LAUNCHES_SEEN);
    if (author != CK_FROM_LIBRARY) {
        access.site = ck_site_of_kernel(access.site, step->kernel);
    }
    if (step->observation != NULL) {
        ck_observation_place(step->observation, access);
        ck_observation_set_reach(step->observation, ck_arguments_reach(arguments));
    } else {
        ck_launch_judge_unobserved(access, author == CK_FROM_PROGRAM ? author : CK_FROM_LIBRARY,
                                   arguments);
    }
}

static void emit_step(const ck_graph *graph, const ck_step *step, ck_access access) {
    const ck_node unknown = {0};
    const ck_node *node = step->node >= 0 ? &graph->shape.nodes.items[step->node] : &unknown;
    ck_author author = node->note.author;
    if (node->note.site == 0 || (author == CK_FROM_ROW && graph->is_updated)) {
        author = step->observation != NULL ? CK_FROM_PROGRAM : CK_FROM_LIBRARY;
    }
    access.site = node->note.site != 0 ? node->note.site : access.site;
    access.operation = ck_new_numbers(1);

    if (author == CK_FROM_ROW && step->observation == NULL) {
        emit_operands(&node->note.operands, access);
    } else if (step->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        emit_kernel(step, access, author, graph->is_updated ? unknown.arguments : node->arguments);
    } else if (step->type == CU_GRAPH_NODE_TYPE_MEMCPY || step->type == CU_GRAPH_NODE_TYPE_MEMSET) {
        ck_count(CK_COPIES);
        ck_copy_emit(&step->copy, access, author);
    } else if (step->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
        ck_pool_allocate(step->allocated, access, false);
    } else if (step->type == CU_GRAPH_NODE_TYPE_MEM_FREE) {
        ck_pool_free(step->freed, access);
    } else if (step->type == CU_GRAPH_NODE_TYPE_EVENT_RECORD && step->event != NULL) {
        ck_event_record(step->event, access.timeline);
    } else if (step->type == CU_GRAPH_NODE_TYPE_WAIT_EVENT && step->event != NULL) {
        ck_emit_join(ck_mark_of_event(step->event), access.timeline);
    } else if (step->type == CU_GRAPH_NODE_TYPE_HOST) {
        ck_emit_about(CK_DOUBT, access.timeline); // the program may learn from it what is over
    } else if (step->type != CU_GRAPH_NODE_TYPE_EMPTY && step->type != CU_GRAPH_NODE_TYPE_GRAPH &&
               step->type != CU_GRAPH_NODE_TYPE_CONDITIONAL) {
        ck_emit_about(CK_DOUBT, 0);
    }
}

static void emit_by_edges(const ck_graph_run *run, ck_access access) {
    const ck_graph *graph = run->graph;
    const ck_timeline stream = access.timeline;
    const int count = graph->shape.nodes.count;
    const ck_step **steps = (const ck_step **)ck_allocated(calloc(count + 1, sizeof(ck_step *)));
    for (int i = 0; i < run->steps.count; i++) {
        steps[run->steps.items[i].node] = &run->steps.items[i];
    }
    for (int i = 0; i < graph->shape.sorted.count; i++) {
        const int number = graph->shape.sorted.items[i];
        const ck_node *node = &graph->shape.nodes.items[number];
        access.timeline = graph->timelines + number;
        if (node->predecessors == 0) {
            ck_emit_join(stream, access.timeline);
        }
        if (steps[number] != NULL) {
            emit_step(graph, steps[number], access);
        }
        for (int k = 0; k < node->successors.count; k++) {
            ck_emit_join(access.timeline, graph->timelines + node->successors.items[k]);
        }
        if (node->successors.count == 0) {
            ck_emit_join(access.timeline, graph->finished);
        }
    }
    free((void *)steps);
}

// Where the edges are not known, taking the nodes in turn can hide a race but never invents one.
static void emit_in_turn(const ck_graph_run *run, ck_access access) {
    ck_give_up(CK_ROW_GRAPH_IN_TURN);
    for (int i = 0; i < run->steps.count; i++) {
        const ck_step *step = &run->steps.items[i];
        ck_access own = access;
        // Only a footprint shows that a node under a condition has run.
        if (step->observation == NULL && run->graph->shape.has_conditions) {
            own.flags |= CK_DOUBTFUL;
        }
        emit_step(run->graph, step, own);
    }
    ck_emit_join(access.timeline, run->graph->finished);
}

void ck_graph_run_emit(const ck_graph_run *run, ck_operation *launch, ck_stream *stream) {
    const ck_graph *graph = run->graph;
    const ck_access access = ck_stream_access(launch, stream);
    ck_emit_join(graph->finished, access.timeline);
    bool has_edges = graph->shape.is_whole;
    for (int i = 0; i < run->steps.count; i++) {
        has_edges &= run->steps.items[i].node >= 0;
    }
    // Nodes may run that were not reported, or in another order.
    if (!has_edges || graph->shape.has_conditions) {
        ck_emit_escape(0, false);
    }
    (has_edges ? emit_by_edges : emit_in_turn)(run, access);
    ck_emit_join(graph->finished, access.timeline);
}
