#include "checker/sources/driver/graph_shape.h"

#include "checker/sources/cuda/calls.h"

#include <string.h>

typedef struct {
    uint64_t handle;
    int entry; // these differ for a child graph
    int exit;
} node_ends;

typedef struct {
    void **items;
    size_t count;
} handles;

static handles nodes_of(void *graph) {
    handles nodes = {0};
    (void)CK_CUDA(cuGraphGetNodes, graph, NULL, &nodes.count);
    nodes.items = (void **)ck_allocated(calloc(nodes.count + 1, sizeof(void *)));
    if (nodes.count > 0 && CK_CUDA(cuGraphGetNodes, graph, nodes.items, &nodes.count) != 0) {
        nodes.count = 0;
    }
    return nodes;
}

static int type_of(void *node) {
    int type = -1;
    (void)CK_CUDA(cuGraphNodeGetType, node, &type);
    return type;
}

static void *child_of(void *node) {
    void *child = NULL;
    if (type_of(node) == CU_GRAPH_NODE_TYPE_GRAPH) {
        (void)CK_CUDA(cuGraphChildGraphNodeGetGraph, node, &child);
    }
    return child;
}

static void add_edge(ck_graph_shape *shape, int from, int to, ck_edge_kind kind) {
    CK_APPEND(shape->nodes.items[from].successors, ((ck_edge){to, kind}));
    CK_APPEND(shape->nodes.items[to].predecessors, ((ck_edge){from, kind}));
}

static ck_edge_kind kind_of(CUgraphEdgeData edge) {
    if (edge.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC) {
        return CK_AFTER_TRIGGER;
    }
    return edge.from_port == CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER ? CK_AFTER_START : CK_AFTER_END;
}

static ck_kernel_call call_of(const CUDA_KERNEL_NODE_PARAMS_v2 *given) {
    void *function = given->func != NULL ? (void *)given->func : (void *)given->kern;
    return ck_kernel_call_of(ck_context_now()->handle, function, given->kernelParams, given->extra);
}

static void read_kernel(ck_node *node, void *handle) {
    CUDA_KERNEL_NODE_PARAMS_v2 given = {0};
    if (CK_CUDA(cuGraphKernelNodeGetParams_v2, handle, &given) == 0) {
        node->kernel = call_of(&given);
        node->grid = CK_GRID_OF(&given);
    }
}

static void add_graph(ck_graph_shape *shape, void *graph);

static void add_node(ck_graph_shape *shape, void *handle) {
    ck_node node = {.type = type_of(handle)};
    if (node.type == CU_GRAPH_NODE_TYPE_KERNEL) {
        read_kernel(&node, handle);
    }
    node.note = ck_note_of(handle);
    shape->has_conditions |= node.type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
    shape->allocates |= node.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC;
    const int entry = shape->nodes.count;
    CK_APPEND(shape->nodes, node);

    void *child = node.type == CU_GRAPH_NODE_TYPE_GRAPH ? child_of(handle) : NULL;
    if (child != NULL) {
        add_graph(shape, child);
        const int exit = shape->nodes.count;
        CK_APPEND(shape->nodes, ((ck_node){.type = CU_GRAPH_NODE_TYPE_EMPTY}));
        add_edge(shape, entry, exit, CK_AFTER_END);
        for (int inner = entry + 1; inner < exit; inner++) {
            add_edge(shape, entry, inner, CK_AFTER_END);
            add_edge(shape, inner, exit, CK_AFTER_END);
        }
    }
    *(node_ends *)ck_index_get(&shape->by_handle, (uintptr_t)handle, sizeof(node_ends)) =
        (node_ends){(uintptr_t)handle, entry, shape->nodes.count - 1};
}

static void add_edges(ck_graph_shape *shape, void *graph) {
    size_t count = 0;
    shape->is_whole &= CK_CUDA(cuGraphGetEdges_v2, graph, NULL, NULL, NULL, &count) == 0;
    if (count == 0 || shape->nodes.count == 0) {
        return;
    }
    void **ends = (void **)ck_allocated(calloc(2 * count, sizeof(void *)));
    CUgraphEdgeData *details = ck_allocated(calloc(count, sizeof *details));
    void **from = ends;
    void **to = ends + count;
    shape->is_whole &= CK_CUDA(cuGraphGetEdges_v2, graph, from, to, details, &count) == 0;
    for (size_t i = 0; shape->is_whole && i < count; i++) {
        const node_ends *source = ck_index_find(&shape->by_handle, (uintptr_t)from[i]);
        const node_ends *target = ck_index_find(&shape->by_handle, (uintptr_t)to[i]);
        shape->is_whole &= source != NULL && target != NULL;
        if (shape->is_whole) {
            add_edge(shape, source->exit, target->entry, kind_of(details[i]));
        }
    }
    free((void *)ends);
    free(details);
}

static void add_graph(ck_graph_shape *shape, void *graph) {
    const handles nodes = nodes_of(graph);
    for (size_t i = 0; i < nodes.count; i++) {
        add_node(shape, nodes.items[i]);
    }
    free((void *)nodes.items);
    add_edges(shape, graph);
}

static void sort(ck_graph_shape *shape) {
    int *reached = ck_allocated(calloc(shape->nodes.count + 1, sizeof *reached));
    for (int i = 0; i < shape->nodes.count; i++) {
        if (shape->nodes.items[i].predecessors.count == 0) {
            CK_APPEND(shape->sorted, i);
        }
    }
    for (int i = 0; i < shape->sorted.count; i++) {
        const ck_node *node = &shape->nodes.items[shape->sorted.items[i]];
        for (int k = 0; k < node->successors.count; k++) {
            const int next = node->successors.items[k].node;
            if (++reached[next] == shape->nodes.items[next].predecessors.count) {
                CK_APPEND(shape->sorted, next);
            }
        }
    }
    free(reached);
}

ck_graph_shape ck_graph_shape_of(void *graph) {
    ck_graph_shape shape = {.is_whole = true};
    add_graph(&shape, graph);
    sort(&shape);
    return shape;
}

static bool is_twin(const ck_node *node, const ck_node *other) {
    const int count = node->predecessors.count;
    return node->type == other->type && count == other->predecessors.count &&
           (count == 0 || memcmp(node->predecessors.items, other->predecessors.items,
                                 count * sizeof(ck_edge)) == 0);
}

bool ck_graph_shape_update(ck_graph_shape *shape, void *graph) {
    ck_graph_shape next = ck_graph_shape_of(graph);
    bool fits = next.nodes.count == shape->nodes.count;
    for (int i = 0; fits && i < next.nodes.count; i++) {
        fits = is_twin(&shape->nodes.items[i], &next.nodes.items[i]);
    }
    if (fits) {
        const __auto_type old_nodes = shape->nodes;
        shape->nodes = next.nodes;
        next.nodes = old_nodes;
    }
    ck_graph_shape_free(&next);
    return fits;
}

bool ck_graph_shape_set_kernel(ck_graph_shape *shape, void *handle,
                               const CUDA_KERNEL_NODE_PARAMS_v2 *given) {
    const int number = ck_graph_node_number(shape, handle);
    if (number < 0 || shape->nodes.items[number].note.author == CK_FROM_ROW) {
        return false;
    }
    const ck_kernel_call kernel = call_of(given);
    ck_node *node = &shape->nodes.items[number];
    free(node->kernel.arguments.items);
    node->kernel = kernel;
    node->grid = CK_GRID_OF(given);
    return true;
}

void ck_graph_copy_notes(void *original, void *clone) {
    const handles nodes = nodes_of(original);
    for (size_t i = 0; i < nodes.count; i++) {
        void *twin = NULL;
        if (CK_CUDA(cuGraphNodeFindInClone, &twin, nodes.items[i], clone) == 0) {
            ck_note_copy(nodes.items[i], twin);
        }
    }
    free((void *)nodes.items);
}

void ck_graph_forget_notes(void *graph) {
    const handles nodes = nodes_of(graph);
    for (size_t i = 0; i < nodes.count; i++) {
        ck_note_forget(nodes.items[i]);
        void *child = child_of(nodes.items[i]);
        if (child != NULL) {
            ck_graph_forget_notes(child);
        }
    }
    free((void *)nodes.items);
}

static bool has_edge(const ck_node *from, int to) {
    bool found = false;
    for (int i = 0; i < from->successors.count; i++) {
        found |= from->successors.items[i].node == to;
    }
    return found;
}

bool ck_graph_is_chain(const ck_graph_shape *shape) {
    bool is_chain = true;
    for (int i = 1; is_chain && i < shape->sorted.count; i++) {
        is_chain =
            has_edge(&shape->nodes.items[shape->sorted.items[i - 1]], shape->sorted.items[i]);
    }
    return is_chain;
}

int ck_graph_node_number(const ck_graph_shape *shape, void *handle) {
    const node_ends *ends = ck_index_find(&shape->by_handle, (uintptr_t)handle);
    return ends != NULL ? ends->entry : -1;
}

void ck_graph_shape_free(ck_graph_shape *shape) {
    for (int i = 0; i < shape->nodes.count; i++) {
        ck_node *node = &shape->nodes.items[i];
        ck_accesses_free(&node->note.operands);
        free(node->kernel.arguments.items);
        free(node->predecessors.items);
        free(node->successors.items);
    }
    free(shape->nodes.items);
    free(shape->sorted.items);
    ck_index_clear(&shape->by_handle);
}
