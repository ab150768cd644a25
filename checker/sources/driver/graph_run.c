#include "checker/sources/driver/graph_run.h"

#include "checker/ledger/ledger.h"
#include "checker/process/sites.h"
#include "checker/process/totals.h"
#include "checker/sources/driver/allocations.h"
#include "checker/sources/driver/inspected.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/table.h"
#include "offload/random.h"

static ck_author author_of(const ck_graph *graph, const ck_node *node, void *module) {
    const ck_author author = node->note.author;
    if (node->note.site == 0 || (author == CK_FROM_ROW && graph->is_updated)) {
        return ck_is_observable(module) ? CK_FROM_PROGRAM : CK_FROM_LIBRARY;
    }
    return author;
}

static bool is_described(const ck_graph *graph, const ck_node *node) {
    return !graph->is_updated && node->kernel.has_arguments && node->kernel.name != NULL;
}

// The cells would take two runs of one node for one kernel.
static void look_inside(const ck_graph_run *run, const ck_stream *stream) {
    if (run->graph->shape.has_conditions || run->graph->launches_graphs) {
        ck_give_up(CK_ROW_ARENAS);
    } else {
        ck_observation_look_inside(run->observation, stream);
    }
}

// A library's kernel is given workspaces that are no part of its result.
static void inspect_node(const ck_graph *graph, const ck_node *node, ck_operands operands) {
    const ck_accesses *known = &node->note.operands;
    const bool is_rows = node->note.author == CK_FROM_ROW && !graph->is_updated;
    ck_launch launch = {0};
    for (int i = 0; is_rows && i < known->count; i++) {
        if (!(known->items[i].flags & CK_SCRATCH)) {
            ck_launch_add_reach(&launch, ck_bytes_range(known->items[i].bytes));
        }
    }
    if (!is_rows && is_described(graph, node)) {
        operands.site = ck_site_of_kernel(operands.site, node->kernel.name);
        ck_kernel_describe(&launch, node->grid, &node->kernel);
    }
    operands.has_unseen_arrays = !graph->shape.is_whole || graph->is_updated;
    ck_inspected_add(operands, &launch, &node->kernel);
    ck_launch_free(&launch);
}

static void inspect_nodes(const ck_graph *graph, int site, ck_stream *stream) {
    const ck_graph_shape *shape = &graph->shape;
    const bool is_sorted = shape->sorted.count == shape->nodes.count;
    for (int i = 0; i < shape->nodes.count; i++) {
        const ck_node *node = &shape->nodes.items[is_sorted ? shape->sorted.items[i] : i];
        if (node->type == CU_GRAPH_NODE_TYPE_KERNEL) {
            inspect_node(graph, node, (ck_operands){CK_IS_NODE, node->note.site ?: site, stream});
        }
    }
}

// Which nodes run under a condition, and what a graph's own memory holds, is not known beforehand.
void ck_graph_run_prepare(ck_graph_run *run, ck_operation *launch, ck_stream *stream) {
    const ck_graph *graph = run->graph;
    const ck_graph_shape *shape = &graph->shape;
    ck_emit_join(graph->finished, stream->timeline);
    const ck_access access = ck_stream_access(launch, stream);
    run->launches = ck_allocated(calloc(shape->nodes.count + 1, sizeof *run->launches));
    bool is_wanted = graph->is_updated || shape->has_conditions || !shape->is_whole;
    bool is_new = false;
    for (int i = 0; i < shape->nodes.count; i++) {
        const ck_node *node = &shape->nodes.items[i];
        if (node->type != CU_GRAPH_NODE_TYPE_KERNEL) {
            continue;
        }
        if (!is_described(graph, node)) {
            is_wanted = true;
            is_new |= ck_policy_is_new(sd_random_bits((uintptr_t)graph, i), 0);
        } else if (ck_is_observable(node->kernel.module) && !ck_options.first_nan) {
            ck_launch *own = &run->launches[i];
            own->access = access;
            own->access.site = ck_site_of_kernel(node->note.site ?: access.site, node->kernel.name);
            ck_kernel_describe(own, node->grid, &node->kernel);
            is_wanted |= ck_policy_observes(own) || shape->allocates;
            is_new |= own->is_new;
        }
    }
    if (ck_inspects()) {
        inspect_nodes(graph, access.site, stream);
    }
    run->is_sampled_out = !is_wanted;
    if (is_wanted && !graph->is_for_kernels) {
        run->observation = ck_observation_begin(stream->context->handle, CK_PARTS_BY_GRID);
    }
    if (run->observation != NULL && is_new) {
        look_inside(run, stream);
    }
}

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

// Takes over what the policy was told of the node, if that is all.
static ck_launch launch_of(const ck_graph_run *run, const ck_step *step, ck_access access) {
    ck_launch launch = {0};
    if (step->node >= 0) {
        const ck_node *node = &run->graph->shape.nodes.items[step->node];
        launch = run->launches[step->node];
        run->launches[step->node] = (ck_launch){0};
        access.key = launch.access.key;
        if (is_described(run->graph, node) && (access.key == 0 || run->graph->shape.allocates)) {
            ck_launch_free(&launch);
            ck_kernel_describe(&launch, node->grid, &node->kernel);
        }
    }
    launch.access = access;
    return launch;
}

static void emit_kernel(const ck_graph_run *run, const ck_step *step, ck_access access,
                        ck_author author, bool has_arguments) {
    ck_count(CK_LAUNCHES_SEEN);
    if (author != CK_FROM_LIBRARY) {
        access.site = ck_site_of_kernel(access.site, step->kernel);
    }
    ck_launch launch = launch_of(run, step, access);
    const ck_kernel_traits traits = ck_traits_of(step->module, step->kernel);
    if (author == CK_FROM_PROGRAM) {
        ck_kernel_mind_flags(&launch, traits.flags);
    }
    if (step->is_seen) {
        ck_observation_add(run->observation, step->part, CK_KERNEL, &launch, &traits);
    } else if (run->is_sampled_out && launch.access.key != 0) {
        ck_launch_emit(&launch, CK_WAS_SAMPLED_OUT, NULL);
    } else {
        const bool was_wanted = !run->is_sampled_out && !run->graph->is_for_kernels;
        ck_kernel_give_up(author == CK_FROM_PROGRAM ? author : CK_FROM_LIBRARY,
                          was_wanted ? step->module : NULL);
        ck_kernel_emit_unseen(&launch, has_arguments);
    }
    ck_launch_free(&launch);
}

static void emit_step(const ck_graph_run *run, const ck_step *step, ck_access access) {
    const ck_graph *graph = run->graph;
    const ck_node unknown = {0};
    const ck_node *node = step->node >= 0 ? &graph->shape.nodes.items[step->node] : &unknown;
    const ck_author author = author_of(graph, node, step->module);
    access.site = node->note.site != 0 ? node->note.site : access.site;
    access.operation = ck_new_numbers(1);

    if (author == CK_FROM_ROW && !step->is_seen) {
        emit_operands(&node->note.operands, access);
    } else if (step->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        emit_kernel(run, step, access, author, is_described(graph, node));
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

static bool starts_early(const ck_node *node, ck_edge_kind edge) {
    return edge == CK_AFTER_START ||
           (edge == CK_AFTER_TRIGGER &&
            ck_traits_of(node->kernel.module, node->kernel.name).ignores_previous_grid);
}

// What follows a node that has started early is taken to follow its predecessors too.
static void emit_node(const ck_graph_run *run, int number, const ck_step *step, ck_access access) {
    const ck_graph *graph = run->graph;
    const ck_node *node = &graph->shape.nodes.items[number];
    for (int i = 0; i < node->predecessors.count; i++) {
        const ck_edge edge = node->predecessors.items[i];
        if (!starts_early(node, edge.kind)) {
            ck_emit_join(graph->timelines + edge.node, access.timeline);
        }
    }
    for (int i = 0; i < node->successors.count; i++) {
        if (node->successors.items[i].kind != CK_AFTER_END) {
            ck_emit_join(access.timeline, graph->timelines + node->successors.items[i].node);
        }
    }
    if (step != NULL) {
        emit_step(run, step, access);
    }
    for (int i = 0; i < node->predecessors.count; i++) {
        if (node->predecessors.items[i].kind != CK_AFTER_END) {
            ck_emit_join(graph->timelines + node->predecessors.items[i].node, access.timeline);
        }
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
        if (node->predecessors.count == 0) {
            ck_emit_join(stream, access.timeline);
        }
        emit_node(run, number, steps[number], access);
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
        if (!step->is_seen && run->graph->shape.has_conditions) {
            own.flags |= CK_DOUBTFUL;
        }
        emit_step(run, step, own);
    }
    ck_emit_join(access.timeline, run->graph->finished);
}

void ck_graph_run_emit(const ck_graph_run *run, ck_operation *launch, ck_stream *stream) {
    const ck_graph *graph = run->graph;
    const ck_access access = ck_stream_access(launch, stream);
    ck_emit_join(graph->finished, access.timeline);
    // Nodes may run that were not reported, or again after those that come later.
    if (graph->launches_graphs || graph->shape.has_conditions) {
        ck_emit_escape(0, false);
    }
    if (graph->launches_graphs) {
        ck_give_up(CK_ROW_LAUNCHED_BY_KERNELS);
    }
    if (run->observation != NULL) {
        ck_observation_add(run->observation, 0, CK_OTHER_KERNELS, &(ck_launch){0}, NULL);
    }
    (graph->shape.is_whole ? emit_by_edges : emit_in_turn)(run, access);
    ck_emit_join(graph->finished, access.timeline);
}
