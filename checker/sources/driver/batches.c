#include "checker/sources/driver/batches.h"

#include "checker/process/queue.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/driver/copies.h"
#include "checker/sources/host/host.h"

#include <stdatomic.h>

#if CUDA_VERSION >= 12080

// The Sanitizer API's headers lack these calls' parameters, which are as in cuda.h.
typedef struct {
    CUdeviceptr *targets;
    CUdeviceptr *sources;
    size_t *sizes;
    size_t count;
    CUmemcpyAttributes *attributes;
    size_t *starts;
    size_t attribute_count;
    CUstream stream;
} runs_params;

typedef struct {
    size_t count;
    CUDA_MEMCPY3D_BATCH_OP *boxes;
    unsigned long long flags;
    CUstream stream;
} boxes_params;

typedef struct {
    CUmemDecompressParams *items;
    size_t count;
    unsigned flags;
    size_t *failed;
    CUstream stream;
} decompression_params;

typedef struct {
    ck_copy copy;
    bool reads_in_call; // and not in the stream's order
} batch_copy;

// The pageable memory of a batch is exempt until the stream has got past it.
typedef struct exempt_batch {
    CK_LIST(ck_exemption *) exemptions;
    atomic_bool is_over;
    struct exempt_batch *next;
} exempt_batch;

// Of this thread's call.
static _Thread_local CK_LIST(batch_copy) copies;
static _Thread_local exempt_batch *exempt;

static exempt_batch *unfinished;

static bool is_pageable(const ck_span *span) {
    return span->width > 0 && ck_cuda_block_at(span->start) == NULL &&
           ck_is_unknown_to_cuda(span->start);
}

static bool see_side(ck_api_call *call, const ck_span *span, ck_need need) {
    if (!is_pageable(span)) {
        const ck_block *block = ck_cuda_block_at(span->start);
        return block != NULL && block->kind == CK_PINNED;
    }
    exempt = exempt != NULL ? exempt : CK_NEW(exempt_batch);
    ck_exemption *exemption =
        ck_exemption_begin(ck_range_of_span(span), need, ck_site_of(call->operation));
    CK_APPEND(exempt->exemptions, exemption); // NOLINT(bugprone-sizeof-expression)
    return true;
}

static void add_copy(ck_api_call *call, ck_copy copy, CUmemcpySrcAccessOrder order) {
    copy.to_host = see_side(call, &copy.target, CK_NEEDS_WRITING);
    copy.from_host = see_side(call, &copy.source, CK_NEEDS_READING);
    const bool in_call = order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
    CK_APPEND(copies, ((batch_copy){copy, in_call}));
}

// The call's two versions start alike. An attribute holds from its index to the next one's.
static void list_runs(ck_api_call *call) {
    const runs_params *given = call->parameters;
    if (given->targets == NULL || given->sources == NULL || given->sizes == NULL ||
        given->attributes == NULL || given->starts == NULL || given->attribute_count == 0) {
        return;
    }
    size_t attribute = 0;
    for (size_t i = 0; i < given->count; i++) {
        while (attribute + 1 < given->attribute_count && given->starts[attribute + 1] <= i) {
            attribute++;
        }
        const int64_t bytes = (int64_t)given->sizes[i];
        const ck_copy copy = {ck_span_of((int64_t)given->targets[i], bytes),
                              ck_span_of((int64_t)given->sources[i], bytes), .is_whole = true};
        add_copy(call, copy, given->attributes[attribute].srcAccessOrder);
    }
}

// Between pointers an element is a byte. Gives 0 for an array of a packed or planar format.
static int64_t element_bytes(const CUDA_MEMCPY3D_BATCH_OP *box) {
    const CUmemcpy3DOperand *side =
        box->src.type == CU_MEMCPY_OPERAND_TYPE_ARRAY ? &box->src : &box->dst;
    CUDA_ARRAY3D_DESCRIPTOR array = {0};
    if (side->type != CU_MEMCPY_OPERAND_TYPE_ARRAY) {
        return 1;
    }
    (void)CK_CUDA(cuArray3DGetDescriptor_v2, &array, side->op.array.array);
    switch (array.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        return array.NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
        return 2L * array.NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
        return 4L * array.NumChannels;
    default:
        return 0;
    }
}

// Lengths of 0 stand for those of the extent.
static ck_span span_of(const CUmemcpy3DOperand *side, CUextent3D extent, int64_t element) {
    if (side->type != CU_MEMCPY_OPERAND_TYPE_POINTER) {
        return (ck_span){0};
    }
    const int64_t row = element * (int64_t)(side->op.ptr.rowLength ?: extent.width);
    const int64_t layer = row * (int64_t)(side->op.ptr.layerHeight ?: extent.height);
    const ck_span run = ck_span_of((int64_t)side->op.ptr.ptr, element * (int64_t)extent.width);
    return ck_span_repeat(ck_span_repeat(run, (int64_t)extent.height, row), (int64_t)extent.depth,
                          layer);
}

static void list_boxes(ck_api_call *call) {
    const boxes_params *given = call->parameters;
    for (size_t i = 0; given->boxes != NULL && i < given->count; i++) {
        const CUDA_MEMCPY3D_BATCH_OP *box = &given->boxes[i];
        const int64_t element = element_bytes(box);
        const ck_copy copy = {span_of(&box->dst, box->extent, ck_greatest(element, 1)),
                              span_of(&box->src, box->extent, ck_greatest(element, 1)),
                              .is_whole = element > 0};
        add_copy(call, copy, box->srcAccessOrder);
    }
}

// The pieces' `partial` stands for a read here.
static bool may_meet_each_other(void) {
    ck_piece *sides = ck_allocated(calloc(2L * copies.count + 1, sizeof *sides));
    int count = 0;
    for (int i = 0; i < copies.count; i++) {
        sides[count++] = (ck_piece){copies.items[i].copy.target};
        sides[count++] = (ck_piece){copies.items[i].copy.source, true};
    }
    ck_pieces_sort(sides, count);
    int64_t used_until = 0;
    int64_t written_until = 0;
    bool meets = false;
    for (const ck_piece *side = sides; side < sides + count; side++) {
        const ck_range range = ck_range_of_span(&side->span);
        meets |= range.start < (side->partial ? written_until : used_until);
        used_until = ck_greatest(used_until, range.end);
        written_until = ck_greatest(written_until, side->partial ? 0 : range.end);
    }
    free(sides);
    return meets;
}

static void emit_pageable(ck_access access, const ck_span *span, bool on_host, ck_mode mode) {
    if (on_host && span->width > 0 && ck_cuda_block_at(span->start) == NULL) {
        const ck_piece piece = {*span};
        access.mode = mode;
        access.bytes = (ck_bytes){&piece, 1};
        ck_host_access(&access);
    }
}

static void emit_copy(batch_copy item, ck_access access, ck_author author) {
    if (item.reads_in_call && item.copy.from_host && item.copy.source.width > 0) {
        const ck_piece source = {item.copy.source};
        ck_access read = access;
        read.timeline = ck_task_now().timeline;
        read.actor = CK_BY_HOST;
        read.bytes = (ck_bytes){&source, 1};
        ck_host_access(&read);
        ck_copy_see_upload(&item.copy);
        item.copy.source = (ck_span){0};
    }
    emit_pageable(access, &item.copy.source, item.copy.from_host, CK_READ);
    ck_copy_emit(&item.copy, access, author);
    emit_pageable(access, &item.copy.target, item.copy.to_host, CK_WRITE);
    ck_count(CK_COPIES);
}

// Timelines cost, so the copies get their own only where that can matter.
static void emit_batch(ck_api_call *call) {
    const ck_author author = ck_author_of(call->operation);
    ck_access access = ck_stream_access(call->operation, call->stream);
    const ck_timeline stream = access.timeline;
    const ck_timeline own = may_meet_each_other() ? ck_new_numbers(copies.count) : 0;
    for (int i = 0; i < copies.count; i++) {
        if (own != 0) {
            access.timeline = own + i;
            ck_emit_join(stream, access.timeline);
        }
        emit_copy(copies.items[i], access, author);
    }
    for (int i = 0; own != 0 && i < copies.count; i++) {
        ck_emit_join(own + i, stream);
        ck_emit_about(CK_END, own + i);
    }
}

static void pass(void *batch) {
    ((exempt_batch *)batch)->is_over = true;
}

static void submit(ck_api_call *call) {
    const bool is_queued = call->status == CUDA_SUCCESS && !call->is_capturing;
    if (is_queued && !call->operation->is_mpi && call->operation->author != CK_FROM_ROW) {
        emit_batch(call);
    } else if (is_queued) {
        ck_stream_queue_for(call->operation, call->stream);
    }
    if (exempt != NULL) {
        if (!is_queued || CK_CUDA(cuLaunchHostFunc, call->stream->handle, pass, exempt) != 0) {
            pass(exempt);
        }
        exempt->next = unfinished;
        unfinished = exempt;
        exempt = NULL;
    }
    free(copies.items);
    copies = (__typeof__(copies)){0};
}

void ck_batches_finish(void) {
    for (exempt_batch **link = &unfinished; *link != NULL;) {
        exempt_batch *batch = *link;
        if (!batch->is_over) {
            link = &batch->next;
            continue;
        }
        *link = batch->next;
        for (int i = 0; i < batch->exemptions.count; i++) {
            ck_exemption_end(batch->exemptions.items[i]);
        }
        free((void *)batch->exemptions.items);
        free(batch);
    }
}

// Only the data tells how much is written.
static void decompress(ck_api_call *call) {
    const decompression_params *given = call->parameters;
    for (size_t i = 0; call->status == CUDA_SUCCESS && i < given->count; i++) {
        const CUmemDecompressParams *item = &given->items[i];
        const ck_piece output = {ck_span_of((int64_t)item->dst, (int64_t)item->dstNumBytes), true};
        ck_access access = ck_stream_access(call->operation, call->stream);
        ck_emit_access(access, ck_span_of((int64_t)item->src, (int64_t)item->srcNumBytes));
        access.mode = CK_WRITE;
        ck_emit_access(access, ck_span_of((int64_t)item->dstActBytes, sizeof *item->dstActBytes));
        access.bytes = (ck_bytes){&output, 1};
        if (output.span.width > 0) {
            ck_emit(&(ck_event){CK_ACCESS, .access = access});
        }
    }
}

#define BATCH(routine, list, stream) {#routine, list, submit, stream, .queues_work = true}

const ck_api_row ck_batch_rows[] = {
    BATCH(cuMemcpyBatchAsync, list_runs, CK_STREAM_AT(cuMemcpyBatchAsync, hStream)),
    BATCH(cuMemcpyBatchAsync_v2, list_runs, CK_STREAM_AT(runs, stream)),
    BATCH(cuMemcpy3DBatchAsync, list_boxes, CK_STREAM_AT(cuMemcpy3DBatchAsync, hStream)),
    BATCH(cuMemcpy3DBatchAsync_v2, list_boxes, CK_STREAM_AT(boxes, stream)),
    {"cuMemBatchDecompressAsync", .exit = decompress, CK_STREAM_AT(decompression, stream),
     .queues_work = true},
    {0},
};

#else

void ck_batches_finish(void) {
}

const ck_api_row ck_batch_rows[] = {{0}};

#endif
