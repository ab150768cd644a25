#include "checker/sources/driver/waits.h"

#include "checker/sources/cuda/host_functions.h"
#include "checker/sources/cuda/notes.h"
#include "checker/sources/driver/signals.h"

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
    if (!call->is_capturing && !call->operation->is_in_queue) {
        ck_host_function_precede(call->stream);
    }
}

// A time is given only for events that have happened.
static void wait_for_both_events(ck_api_call *call) {
    const cuEventElapsedTime_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        ck_api_wait(call, (ck_wait){.event = given->hStart});
        ck_api_wait(call, (ck_wait){.event = given->hEnd});
    }
}

static void record_context(void *context, void *event) {
    ck_event_record(event, ck_context_work(context));
    ck_emit_join(ck_task_now().timeline, ck_mark_of_event(event));
    ck_signal_see_record(event, NULL);
}

// A green context's calls have the same parameters.
static void record_for_context(ck_api_call *call) {
    const cuCtxRecordEvent_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        record_context(given->hCtx != NULL ? (void *)given->hCtx : call->context->handle,
                       given->hEvent);
    }
}

static void make_context_wait(ck_api_call *call) {
    const cuCtxWaitEvent_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        ck_context_follow(given->hCtx != NULL ? (void *)given->hCtx : call->context->handle,
                          ck_mark_of_event(given->hEvent));
    }
}

static void see_on_stream(ck_api_call *call, bool records, void *event, ck_stream *stream) {
    if (ck_stream_is_borrowed(call->operation, stream)) {
        return;
    }
    if (records) {
        ck_event_record(event, ck_stream_queue(stream));
        ck_signal_see_record(event, stream);
    } else {
        ck_emit_join(ck_mark_of_event(event), ck_stream_queue(stream));
        ck_signal_see_wait(event, stream);
    }
}

// For a green context's stream, the report gives that context. A row knows better.
static void see_reported(ck_api_call *call, bool records, const Sanitizer_EventData *data) {
    call->event = data->event;
    if (ck_green_of(data->stream) == NULL) {
        see_on_stream(call, records, data->event, ck_api_stream(call, data->context, data->stream));
    } else if (call->stream != NULL) {
        see_on_stream(call, records, data->event, call->stream);
    } else if (records) {
        record_context(data->stream, data->event);
    } else {
        ck_context_follow(data->stream, ck_mark_of_event(data->event));
    }
}

// The driver makes no report for an event that can be shared between processes.
static void see_unreported(ck_api_call *call, bool records, CUevent event) {
    if (call->status == CUDA_SUCCESS && call->event != event &&
        !ck_stream_is_capturing(call->stream)) {
        see_on_stream(call, records, event, call->stream);
    }
}

static void finish_record(ck_api_call *call) {
    see_unreported(call, true, ((const cuEventRecord_params *)call->parameters)->hEvent);
}

static void finish_stream_wait(ck_api_call *call) {
    see_unreported(call, false, ((const cuStreamWaitEvent_params *)call->parameters)->hEvent);
}

void ck_event_see(ck_api_call *call, Sanitizer_CallbackId id, const Sanitizer_EventData *data) {
    if (id == SANITIZER_CBID_EVENTS_RECORD || id == SANITIZER_CBID_EVENTS_STREAM_WAIT) {
        see_reported(call, id == SANITIZER_CBID_EVENTS_RECORD, data);
    } else if (id == SANITIZER_CBID_EVENTS_DESTROYED) {
        ck_signal_forget(data->event);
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
    {"cuEventRecord", .exit = finish_record, CK_STREAM_AT(cuEventRecord, hStream)},
    {"cuEventRecordWithFlags", .exit = finish_record,
     CK_STREAM_AT(cuEventRecordWithFlags, hStream)},
    {"cuStreamWaitEvent", .exit = finish_stream_wait, CK_STREAM_AT(cuStreamWaitEvent, hStream)},
    ON_STREAM(cuLaunchHostFunc, hStream, call_back),
    ON_STREAM(cuStreamAddCallback, hStream, call_back),
    {"cuEventElapsedTime", .exit = wait_for_both_events},
    {"cuEventElapsedTime_v2", .exit = wait_for_both_events},
    {"cuCtxRecordEvent", .exit = record_for_context},
    {"cuGreenCtxRecordEvent", .exit = record_for_context},
    {"cuCtxWaitEvent", .exit = make_context_wait},
    {"cuGreenCtxWaitEvent", .exit = make_context_wait},
    {0},
};
