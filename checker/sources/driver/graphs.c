#include "checker/sources/driver/graphs.h"

#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/cuda/progress.h"
#include "checker/sources/driver/graph_run.h"
#include "checker/sources/driver/inspected.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/table.h"
#include "checker/sources/frameworks/caches.h"

static ck_index graphs; // by their executables
static _Thread_local ck_graph *uploading;

static ck_graph *graph_of(void *executable) {
    ck_graph *graph = ck_index_get(&graphs, (uintptr_t)executable, sizeof *graph);
    graph->finished = graph->finished != 0 ? graph->finished : ck_new_numbers(1);
    return graph;
}

static void forget(void *executable) {
    ck_graph *graph = graph_of(executable);
    ck_graph_shape_free(&graph->shape);
    free(graph->order_of_steps.items);
    ck_index_remove(&graphs, (uintptr_t)executable);
}

// The driver names a node by the program's handle only while the original graph exists. After that
// the node is known by its place among the reports.
static int node_number(ck_graph_run *run, const Sanitizer_GraphNodeLaunchData *data) {
    const ck_graph *graph = run->graph;
    const int place = run->steps.count;
    int number = ck_graph_node_number(&graph->shape, data->node);
    if (number < 0 && place < graph->order_of_steps.count) {
        number = graph->order_of_steps.items[place];
        run->uses_places = true;
    }
    return number >= 0 && graph->shape.nodes.items[number].type == (int)data->nodeType ? number
                                                                                       : -1;
}

void ck_graph_see_own_upload(Sanitizer_CallbackId id, const void *data) {
    const Sanitizer_GraphNodeLaunchData *step = data;
    if (uploading == NULL || id != SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN) {
        return;
    }
    CK_APPEND(uploading->order_of_steps, ck_graph_node_number(&uploading->shape, step->node));
    if (step->nodeType == CU_GRAPH_NODE_TYPE_KERNEL) {
        const Sanitizer_LaunchData *kernel = &step->launchData;
        (void)ck_sanitizer.sanitizerSetLaunchCallbackData(kernel->hLaunch, kernel->function,
                                                          kernel->hStream, NULL);
    }
}

// An upload gives the reports that a launch would, but it also reserves a graph's memory, which the
// program could notice. It is safe only now: later, the graph's modules may have been unloaded.
static void learn_order(ck_graph *graph, ck_context *context) {
    const ck_graph_shape *shape = &graph->shape;
    if (ck_graph_is_chain(shape)) {
        for (int i = 0; i < shape->sorted.count; i++) {
            const int type = shape->nodes.items[shape->sorted.items[i]].type;
            if (type != CU_GRAPH_NODE_TYPE_EMPTY && type != CU_GRAPH_NODE_TYPE_GRAPH) {
                CK_APPEND(graph->order_of_steps, shape->sorted.items[i]);
            }
        }
    } else if (!shape->allocates) {
        const int mode = ck_own_work_begin(context);
        void *stream = ck_own_stream(context);
        uploading = graph;
        (void)CK_CUDA(cuGraphUpload, ck_address((int64_t)graph->executable), stream);
        uploading = NULL;
        ck_own_work_end(mode);
    }
}

void ck_graphs_finish(ck_api_call *call) {
    if (call->new_graph.graphExec == NULL || call->status != CUDA_SUCCESS) {
        return;
    }
    const ck_graph_shape shape = ck_graph_shape_of(call->new_graph.graph);
    forget(call->new_graph.graphExec);
    ck_graph *graph = graph_of(call->new_graph.graphExec);
    graph->shape = shape;
    graph->is_for_kernels = call->new_graph.isDeviceLaunch;
    graph->launches_graphs = call->new_graph.containsDeviceGraphLaunches;
    graph->timelines = ck_new_numbers(shape.nodes.count);
    learn_order(graph, call->context);
}

static void destroy(ck_api_call *call) {
    ck_graph_forget_notes(((const cuGraphDestroy_params *)call->parameters)->hGraph);
}

static void see_node(ck_graph_run *run, const Sanitizer_GraphNodeLaunchData *data) {
    ck_step step = {node_number(run, data), .type = (int)data->nodeType};
    if (data->nodeType == CU_GRAPH_NODE_TYPE_KERNEL) {
        step.kernel = data->launchData.functionName;
        step.module = data->launchData.module;
        step.part = data->launchData.gridId % CK_PARTS;
        step.is_seen = ck_kernel_attach(run->observation, &data->launchData);
    } else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEMCPY) {
        step.copy = ck_copy_of(&data->memcpyData);
    } else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEMSET) {
        step.copy = ck_copy_of_memset(&data->memsetData);
    } else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
        const int64_t start = (int64_t)data->memAllocData.address;
        step.allocated = (ck_range){start, start + (int64_t)data->memAllocData.size};
    } else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEM_FREE) {
        step.freed = (int64_t)data->memFreeAddress;
    }
    CK_APPEND(run->steps, step);
}

// A node's event comes in a report of its own, and so does a copy that involves the host.
static void see_in_run(ck_graph_run *run, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                       const void *data) {
    ck_step *last = run->steps.count > 0 ? &run->steps.items[run->steps.count - 1] : NULL;
    if (domain == SANITIZER_CB_DOMAIN_GRAPHS && id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN) {
        see_node(run, data);
    } else if (domain == SANITIZER_CB_DOMAIN_MEMCPY && last != NULL) {
        last->copy = ck_copy_of(data);
    } else if (domain == SANITIZER_CB_DOMAIN_EVENTS && last != NULL) {
        last->event = ((const Sanitizer_EventData *)data)->event;
    }
}

void ck_graph_see(ck_api_call *call, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                  const void *data) {
    if (call->graph != NULL) {
        see_in_run(call->graph, domain, id, data);
    } else if (id == SANITIZER_CBID_GRAPHS_GRAPHEXEC_CREATED) {
        call->new_graph = *(const Sanitizer_GraphExecData *)data;
    } else if (id == SANITIZER_CBID_GRAPHS_GRAPHEXEC_DESTROYING) {
        forget(((const Sanitizer_GraphExecData *)data)->graphExec);
    } else if (id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN) {
        const Sanitizer_GraphNodeLaunchData *step = data; // of an upload as it is instantiated
        if (step->nodeType == CU_GRAPH_NODE_TYPE_KERNEL) {
            ck_kernel_attach(NULL, &step->launchData);
        }
    }
}

static void begin_run(ck_api_call *call) {
    call->graph = CK_NEW(ck_graph_run);
    call->graph->graph = graph_of(((const cuGraphLaunch_params *)call->parameters)->hGraph);
    if (call->row->queues_work && !call->is_capturing) {
        ck_graph_run_prepare(call->graph, call->operation, call->stream);
        ck_progress_mark(call->stream, ck_site_of(call->operation), false);
    }
}

// With another number of reports, their places no longer tell the nodes.
static void check_places(ck_graph_run *run) {
    if (run->uses_places && run->steps.count != run->graph->order_of_steps.count) {
        for (int i = 0; i < run->steps.count; i++) {
            run->steps.items[i].node = -1;
        }
    }
    for (int i = 0; i < run->steps.count; i++) {
        run->graph->shape.is_whole &= run->steps.items[i].node >= 0;
    }
}

// The probe tells kernels apart by the lowest bits of their numbers.
static void check_parts(ck_graph_run *run) {
    ck_index parts = {0};
    bool is_clear = true;
    for (int i = 0; i < run->steps.count; i++) {
        if (run->steps.items[i].is_seen) {
            is_clear &= ck_index_find(&parts, run->steps.items[i].part) == NULL;
            ck_index_get(&parts, run->steps.items[i].part, sizeof(uint64_t));
        }
    }
    ck_index_clear(&parts);
    if (!is_clear) {
        ck_give_up(CK_ROW_GRAPH_TOO_LARGE);
        for (int i = 0; i < run->steps.count; i++) {
            run->steps.items[i].is_seen = false;
            run->steps.items[i].module = NULL;
        }
    }
}

static void end_run(ck_api_call *call) {
    ck_graph_run *run = call->graph;
    if (run->launches != NULL && run->steps.count > 0) {
        check_places(run);
        check_parts(run);
        ck_graph_run_emit(run, call->operation, call->stream);
    }
    for (int i = 0; run->launches != NULL && i < run->graph->shape.nodes.count; i++) {
        ck_launch_free(&run->launches[i]);
    }
    if (run->observation != NULL) {
        ck_observation_collect(run->observation, call->stream);
    }
    ck_inspected_finish(call->status == CUDA_SUCCESS);
    free(run->launches);
    free(run->steps.items);
    free(run);
    call->graph = NULL;
}

static void begin_graph(ck_api_call *call) {
    (void)call;
    ck_patches_keep();
}

static void begin_capture(ck_api_call *call) {
    begin_graph(call);
    ck_capture_may_begin();
    ck_caches_give_up(); // a graph goes on using the blocks that were freed in its capture
}

// Each of these gives the node through its first parameter.
static void add_node(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        ck_note_add(**(void **const *)call->parameters, call->operation);
    }
}

static void add_child(ck_api_call *call) {
    const cuGraphAddChildGraphNode_params *given = call->parameters;
    void *copy = NULL;
    if (call->status == CUDA_SUCCESS &&
        CK_CUDA(cuGraphChildGraphNodeGetGraph, *given->phGraphNode, &copy) == 0) {
        ck_graph_copy_notes(given->childGraph, copy);
    }
}

static void clone_graph(ck_api_call *call) {
    const cuGraphClone_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        ck_graph_copy_notes(given->originalGraph, *given->phGraphClone);
    }
}

static void destroy_node(ck_api_call *call) {
    ck_note_forget(((const cuGraphDestroyNode_params *)call->parameters)->hNode);
}

static void update_from_graph(ck_api_call *call) {
    const cuGraphExecUpdate_v2_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        ck_graph *graph = graph_of(given->hGraphExec);
        graph->is_updated = !ck_graph_shape_update(&graph->shape, given->hGraph);
    }
}

static void update_kernel(ck_api_call *call) {
    const cuGraphExecKernelNodeSetParams_v2_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        ck_graph *graph = graph_of(given->hGraphExec);
        graph->is_updated |=
            !ck_graph_shape_set_kernel(&graph->shape, given->hNode, given->nodeParams);
    }
}

// Each of these has the executable for its first parameter.
static void update(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        graph_of(*(void *const *)call->parameters)->is_updated = true;
    }
}

const ck_api_row ck_graph_rows[] = {
    {"cuGraphLaunch", .exit = end_run, CK_STREAM_AT(cuGraphLaunch, hStream), .queues_work = true,
     .prepare = begin_run},
    {"cuGraphUpload", begin_run, end_run, CK_STREAM_AT(cuGraphUpload, hStream)},
    {"cuGraphCreate", .enter = begin_graph},
    {"cuGraphDestroy", .enter = destroy},
    {"cuGraphDestroyNode", .enter = destroy_node},
    {"cuGraphClone", .exit = clone_graph},
    {"cuStreamBeginCapture", .enter = begin_capture},
    {"cuStreamBeginCapture_v2", .enter = begin_capture},
    {"cuStreamBeginCaptureToGraph", .enter = begin_capture},
    {"cuGraphAddNode", .exit = add_node},
    {"cuGraphAddNode_v2", .exit = add_node},
    {"cuGraphAddKernelNode", .exit = add_node},
    {"cuGraphAddKernelNode_v2", .exit = add_node},
    {"cuGraphAddMemcpyNode", .exit = add_node},
    {"cuGraphAddMemsetNode", .exit = add_node},
    {"cuGraphAddMemAllocNode", .exit = add_node},
    {"cuGraphAddMemFreeNode", .exit = add_node},
    {"cuGraphAddChildGraphNode", .exit = add_child},
    {"cuGraphExecUpdate", .exit = update},
    {"cuGraphExecUpdate_v2", .exit = update_from_graph},
    {"cuGraphExecNodeSetParams", .exit = update},
    {"cuGraphExecKernelNodeSetParams", .exit = update},
    {"cuGraphExecKernelNodeSetParams_v2", .exit = update_kernel},
    {"cuGraphExecChildGraphNodeSetParams", .exit = update},
    {0},
};
