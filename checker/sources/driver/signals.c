#include "checker/sources/driver/signals.h"

#include "checker/engine/index.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/host/copies.h"

typedef struct {
    uint64_t key;
    bool is_shared;   // with another process
    bool is_doubtful; // it was last recorded on a stream that is
} event_record;

static ck_index events;

static void share(void *event) {
    ((event_record *)ck_index_get(&events, (uintptr_t)event, sizeof(event_record)))->is_shared =
        true;
    ck_emit_about(CK_DOUBT, ck_mark_of_event(event));
}

static void export_event(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        share(((const cuIpcGetEventHandle_params *)call->parameters)->event);
    }
}

static void import_event(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        share(*((const cuIpcOpenEventHandle_params *)call->parameters)->phEvent);
    }
}

// Another process can pass order back to this one only for work that it was told is over.
void ck_signal_see_record(void *event, const ck_stream *stream) {
    const bool is_doubtful = stream != NULL && stream->is_doubtful;
    event_record *record = is_doubtful ? ck_index_get(&events, (uintptr_t)event, sizeof *record)
                                       : ck_index_find(&events, (uintptr_t)event);
    if (record == NULL) {
        return;
    }
    record->is_doubtful = is_doubtful;
    if (record->is_shared) {
        ck_emit_about(CK_DOUBT, is_doubtful ? 0 : ck_mark_of_event(event));
    }
}

// A kernel or a copy may have told the other process, through memory that they share.
void ck_signal_see_wait(void *event, ck_stream *stream) {
    const event_record *record = ck_index_find(&events, (uintptr_t)event);
    if (record != NULL && record->is_doubtful) {
        ck_stream_wait_unseen(stream);
    } else if (record != NULL && record->is_shared) {
        ck_emit_about(CK_DOUBT, 0);
    }
}

void ck_signal_forget(void *event) {
    ck_index_remove(&events, (uintptr_t)event);
}

static bool has_queued(const ck_api_call *call) {
    return call->status == CUDA_SUCCESS && !call->is_capturing;
}

static void wait_unseen(ck_api_call *call) {
    if (has_queued(call)) {
        ck_stream_queue(call->stream);
        ck_stream_wait_unseen(call->stream);
    }
}

// A stream, a kernel, the host or another process may be watching for the signal.
static void signal_unseen(ck_api_call *call) {
    if (has_queued(call)) {
        ck_emit_about(CK_DOUBT, ck_stream_queue(call->stream));
    }
}

// The store is atomic, so that it may be polled. A graph's launch doesn't tell of it.
static void write_value(ck_api_call *call, CUdeviceptr address, int64_t bytes) {
    const ck_span value = ck_span_of((int64_t)address, bytes);
    const ck_block *block = ck_cuda_block_at(value.start);
    if (block == NULL || block->is_private || !has_queued(call)) {
        signal_unseen(call);
        ck_emit_escape(value.start, true);
        return;
    }
    const bool host_may_poll = block->kind != CK_ON_DEVICE;
    signal_unseen(call);
    ck_access access = ck_stream_access(call->operation, call->stream);
    access.mode = CK_ATOMIC;
    access.flags |= CK_SIZED | (host_may_poll ? CK_DOUBTFUL : 0);
    ck_count(CK_COPIES);
    ck_emit_access(access, value);
    if (host_may_poll) {
        ck_copies_may_change(ck_range_of_span(&value));
    }
}

static void write_32(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        write_value(call, ((const cuStreamWriteValue32_v2_params *)call->parameters)->addr, 4);
    }
}

static void write_64(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        write_value(call, ((const cuStreamWriteValue64_v2_params *)call->parameters)->addr, 8);
    }
}

static bool is_write(const CUstreamBatchMemOpParams *step) {
    return step->operation == CU_STREAM_MEM_OP_WRITE_VALUE_32 ||
           step->operation == CU_STREAM_MEM_OP_WRITE_VALUE_64;
}

static void run_steps(ck_api_call *call) {
    const cuStreamBatchMemOp_v2_params *given = call->parameters;
    for (unsigned i = 0; call->status == CUDA_SUCCESS && i < given->count; i++) {
        const CUstreamBatchMemOpParams *step = &given->paramArray[i];
        if (is_write(step)) {
            const bool is_wide = step->operation == CU_STREAM_MEM_OP_WRITE_VALUE_64;
            write_value(call, step->writeValue.address, is_wide ? 8 : 4);
        } else if (step->operation != CU_STREAM_MEM_OP_BARRIER &&
                   step->operation != CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES) {
            wait_unseen(call);
        }
    }
}

static void expose_written(const ck_api_call *call, const CUDA_BATCH_MEM_OP_NODE_PARAMS *node) {
    for (unsigned i = 0; call->status == CUDA_SUCCESS && i < node->count; i++) {
        if (is_write(&node->paramArray[i])) {
            ck_emit_escape((int64_t)node->paramArray[i].writeValue.address, true);
        }
    }
}

static void add_node(ck_api_call *call) {
    expose_written(call, ((const cuGraphAddBatchMemOpNode_params *)call->parameters)->nodeParams);
}

static void set_node(ck_api_call *call) {
    const cuGraphBatchMemOpNodeSetParams_params *given = call->parameters;
    expose_written(call, given->nodeParams);
}

#define QUEUED(routine, member, handler)                                                           \
    {#routine, .exit = (handler), CK_STREAM_AT(routine, member), .queues_work = true}

// A graphics interface has a resource from its unmapping until it is mapped again.
const ck_api_row ck_signal_rows[] = {
    QUEUED(cuStreamWaitValue32_v2, stream, wait_unseen),
    QUEUED(cuStreamWaitValue64_v2, stream, wait_unseen),
    QUEUED(cuStreamWriteValue32_v2, stream, write_32),
    QUEUED(cuStreamWriteValue64_v2, stream, write_64),
    QUEUED(cuStreamBatchMemOp_v2, stream, run_steps),
    QUEUED(cuWaitExternalSemaphoresAsync, stream, wait_unseen),
    QUEUED(cuSignalExternalSemaphoresAsync, stream, signal_unseen),
    QUEUED(cuGraphicsUnmapResources, hStream, signal_unseen),
    {"cuGraphAddBatchMemOpNode", .exit = add_node},
    {"cuGraphBatchMemOpNodeSetParams", .exit = set_node},
    {"cuIpcGetEventHandle", .exit = export_event},
    {"cuIpcOpenEventHandle", .exit = import_event},
    {0},
};
