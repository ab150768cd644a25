#include "checker/sources/driver/waits.h"

#include "checker/engine/index.h"
#include "checker/sources/cuda/host_functions.h"
#include "checker/sources/cuda/notes.h"

// Through these, another process can order this one's work.
static ck_index shared_events;

static void wait_for_stream(ck_api_call *call) {
    if (ck_stream_is_borrowed(call->operation, call->stream)) {
        call->operation->ends_waiting = true;
    } else {
        ck_api_wait(call, (ck_wait){.stream = call->stream});
    }
}

// Each of these has the event for its first parameter.
static void wait_for_event(ck_api_call *call) {
    if (call->operation->author != CK_FROM_LLVM) {
        ck_api_wait(call, (ck_wait){.event = *(void *const *)call->parameters});
    }
}

static void wait_for_context(ck_api_call *call) {
    ck_api_wait(call, (ck_wait){.context = call->context});
}

static void wait_for_named_context(ck_api_call *call) {
    void *named = *(void *const *)call->parameters;
    ck_api_wait(call, (ck_wait){.context = named != NULL ? ck_context_of(named) : call->context});
}

static void call_back(ck_api_call *call) {
    call->is_capturing = ck_stream_is_capturing(call->stream);
    if (!call->is_capturing) {
        ck_host_function_precede(call->stream);
    }
}

// What it waits for may have been queued already, or may yet be, on any stream.
static void wait_unseen(ck_api_call *call) {
    call->stream->is_doubtful = true;
    ck_emit_about(CK_DOUBT, 0);
}

// Another stream or the host may be watching for the signal.
static void signal_unseen(ck_api_call *call) {
    ck_emit_about(CK_DOUBT, ck_stream_queue(call->stream));
}

static void share_event(ck_api_call *call) {
    const cuIpcGetEventHandle_params *given = call->parameters;
    ck_index_get(&shared_events, (uintptr_t)given->event, sizeof(uint64_t));
}

static void order_whole_context(ck_api_call *call) {
    (void)call;
    ck_emit_about(CK_DOUBT, 0);
}

void ck_event_see(ck_api_call *call, Sanitizer_CallbackId id, const Sanitizer_EventData *data) {
    const bool on_stream =
        id == SANITIZER_CBID_EVENTS_RECORD || id == SANITIZER_CBID_EVENTS_STREAM_WAIT;
    ck_stream *stream = on_stream ? ck_api_stream(call, data->context, data->stream) : NULL;
    if (on_stream && ck_stream_is_borrowed(call->operation, stream)) {
        return;
    }
    if (id == SANITIZER_CBID_EVENTS_RECORD) {
        ck_event_record(data->event, ck_stream_queue(stream));
        if (ck_index_find(&shared_events, (uintptr_t)data->event) != NULL) {
            ck_emit_about(CK_DOUBT, stream->timeline);
        }
    } else if (id == SANITIZER_CBID_EVENTS_STREAM_WAIT) {
        ck_emit_join(ck_mark_of_event(data->event), ck_stream_queue(stream));
    } else if (id == SANITIZER_CBID_EVENTS_DESTROYED) {
        ck_index_remove(&shared_events, (uintptr_t)data->event);
        ck_emit_about(CK_END, ck_mark_of_event(data->event));
    } else if (id == SANITIZER_CBID_EVENTS_SYNCHRONIZE && call->row->name == NULL) {
        ck_api_wait(call, (ck_wait){.event = data->event});
    }
}

// This comes when the wait is over, which is too late, so it serves only for calls that have no
// row.
void ck_synchronisation_see(ck_api_call *call, Sanitizer_CallbackId id,
                            const Sanitizer_SynchronizeData *data) {
    if (call->row->name != NULL) {
        return;
    }
    if (id == SANITIZER_CBID_SYNCHRONIZE_CONTEXT_SYNCHRONIZED) {
        ck_api_wait(call, (ck_wait){.context = ck_context_of(data->context)});
    } else {
        call->stream = ck_api_stream(call, data->context, data->stream);
        wait_for_stream(call);
    }
}

#define ON_STREAM(routine, member, handler) {#routine, handler, CK_STREAM_AT(routine, member)}

const ck_api_row ck_wait_rows[] = {
    ON_STREAM(cuStreamSynchronize, hStream, wait_for_stream),
    ON_STREAM(cuStreamQuery, hStream, wait_for_stream),
    {"cuEventSynchronize", .enter = wait_for_event},
    {"cuEventQuery", .enter = wait_for_event},
    {"cuCtxSynchronize", .enter = wait_for_context},
    {"cuCtxSynchronize_v2", .enter = wait_for_named_context},
    ON_STREAM(cuEventRecord, hStream, NULL),
    ON_STREAM(cuEventRecordWithFlags, hStream, NULL),
    ON_STREAM(cuStreamWaitEvent, hStream, NULL),
    ON_STREAM(cuLaunchHostFunc, hStream, call_back),
    ON_STREAM(cuStreamAddCallback, hStream, call_back),
    ON_STREAM(cuStreamWaitValue32_v2, stream, wait_unseen),
    ON_STREAM(cuStreamWaitValue64_v2, stream, wait_unseen),
    ON_STREAM(cuStreamBatchMemOp_v2, stream, wait_unseen),
    ON_STREAM(cuWaitExternalSemaphoresAsync, stream, wait_unseen),
    ON_STREAM(cuStreamWriteValue32_v2, stream, signal_unseen),
    ON_STREAM(cuStreamWriteValue64_v2, stream, signal_unseen),
    ON_STREAM(cuSignalExternalSemaphoresAsync, stream, signal_unseen),
    {"cuIpcGetEventHandle", .enter = share_event},
    {"cuCtxRecordEvent", .enter = order_whole_context},
    {"cuCtxWaitEvent", .enter = order_whole_context},
    {0},
};
