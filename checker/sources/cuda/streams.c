#include "checker/sources/cuda/streams.h"

#include "checker/engine/index.h"
#include "checker/process/handlers.h"
#include "checker/sources/cuda/calls.h"
#include "offload/random.h"

#include <unistd.h>

static ck_index contexts;
static ck_index greens;
static ck_index streams;
static CK_LIST(ck_stream *) doubtful;
static void *latest_context;
static ck_wait *waits;
static ck_stream *held; // shaking holds one at a time

ck_green *ck_green_of(void *handle) {
    return ck_index_find(&greens, (uintptr_t)handle);
}

ck_context *ck_context_of(void *handle) {
    const ck_green *green = ck_green_of(handle);
    if (green != NULL) {
        return green->primary;
    }
    ck_context *context = ck_index_get(&contexts, (uintptr_t)handle, sizeof *context);
    if (context->marks[0] == 0) {
        context->handle = handle;
        context->marks[CK_ALL_STREAMS] = ck_new_numbers(1);
        context->marks[CK_BLOCKING_STREAMS] = ck_new_numbers(1);
        context->start = ck_new_numbers(1);
    }
    return context;
}

ck_context *ck_context_now(void) {
    void *handle = NULL;
    (void)CK_CUDA(cuCtxGetCurrent, &handle);
    return ck_context_of(handle != NULL ? handle : latest_context);
}

void ck_context_begin(void *handle, int device) {
    ck_context_of(handle)->device = device;
    latest_context = handle;
}

// Brings one of the context's marks up to date.
static ck_timeline gather(ck_context *context, int which) {
    for (int i = 0; i < context->ahead[which].count; i++) {
        ck_stream *stream = context->ahead[which].items[i];
        ck_emit_join(stream->timeline, context->marks[which]);
        stream->is_ahead[which] = false;
    }
    context->ahead[which].count = 0;
    return context->marks[which];
}

// Its work has ended with it, one way or another.
void ck_context_end(void *handle) {
    ck_context *context = ck_context_of(handle);
    ck_tell_all(gather(context, CK_ALL_STREAMS));
    context->own_stream = NULL;
}

void ck_green_begin(void *handle, ck_context *primary) {
    ck_green *green = ck_index_get(&greens, (uintptr_t)handle, sizeof *green);
    green->primary = primary;
    green->work = ck_new_numbers(1);
    green->start = ck_new_numbers(1);
}

void ck_green_end(void *handle) {
    ck_green *green = ck_green_of(handle);
    if (green == NULL) {
        return;
    }
    for (int i = 0; i < green->streams.count; i++) {
        green->streams.items[i]->green = NULL;
    }
    ck_emit_about(CK_END, green->work);
    ck_emit_about(CK_END, green->start);
    free((void *)green->streams.items);
    ck_index_remove(&greens, (uintptr_t)handle);
}

ck_timeline ck_context_work(void *handle) {
    const ck_green *green = ck_green_of(handle);
    if (green == NULL) {
        return gather(ck_context_of(handle), CK_ALL_STREAMS);
    }
    for (int i = 0; i < green->streams.count; i++) {
        ck_emit_join(green->streams.items[i]->timeline, green->work);
    }
    if (green->may_be_current) {
        ck_emit_join(gather(green->primary, CK_BLOCKING_STREAMS), green->work);
        ck_emit_join(ck_stream_of(green->primary, NULL)->timeline, green->work);
    }
    return green->work;
}

void ck_context_follow(void *handle, ck_timeline mark) {
    ck_context *context = ck_context_of(handle);
    const ck_green *green = ck_green_of(handle);
    ck_emit_join(mark, green != NULL ? green->start : context->start);
    if (green != NULL && green->may_be_current) {
        ck_emit_join(mark, ck_stream_of(context, NULL)->timeline);
    }
    context->waits++;
}

static void join_green(ck_stream *stream) {
    void *handle = NULL;
    if (greens.root != NULL && CK_CUDA(cuStreamGetGreenCtx, stream->handle, &handle) == 0) {
        stream->green = ck_green_of(handle);
    }
    if (stream->green != NULL) {
        CK_APPEND(stream->green->streams, stream); // NOLINT(bugprone-sizeof-expression)
    }
}

static void leave_green(ck_stream *stream) {
    ck_green *green = stream->green;
    for (int i = 0; green != NULL && i < green->streams.count; i++) {
        if (green->streams.items[i] == stream) {
            green->streams.items[i] = green->streams.items[--green->streams.count];
            ck_emit_join(stream->timeline, green->work);
        }
    }
    stream->green = NULL;
}

static uint64_t key_of(const ck_context *context, void *handle) {
    if (handle == CK_LEGACY_STREAM || handle == CK_THREADS_STREAM) {
        return sd_random_bits(context->key, handle == CK_THREADS_STREAM ? ck_thread_id() : 0);
    }
    return (uintptr_t)handle;
}

ck_stream *ck_stream_of(ck_context *context, void *handle) {
    static int tracks;
    handle = handle != NULL ? handle : CK_LEGACY_STREAM;
    ck_stream *stream = ck_index_get(&streams, key_of(context, handle), sizeof *stream);
    if (stream->handle == NULL) {
        stream->handle = handle;
        stream->track = tracks++;
        sd_gate_init(&stream->gate);
    }
    if (stream->timeline == 0) {
        stream->context = context;
        stream->timeline = ck_new_numbers(1);
        stream->is_non_blocking = false;
        stream->waits_seen = 0;
        stream->has_flags = handle == CK_LEGACY_STREAM || handle == CK_THREADS_STREAM;
    }
    return stream;
}

void ck_stream_learn_flags(ck_stream *stream) {
    unsigned flags = 0;
    if (!stream->has_flags && CK_CUDA(cuStreamGetFlags, stream->handle, &flags) == 0) {
        stream->has_flags = true;
        stream->is_non_blocking = flags & CK_CUDA_NON_BLOCKING;
        join_green(stream);
    }
}

static void put_ahead(ck_stream *stream, int which) {
    if (!stream->is_ahead[which]) {
        stream->is_ahead[which] = true;
        CK_APPEND(stream->context->ahead[which], stream); // NOLINT(bugprone-sizeof-expression)
    }
}

// OpenACC doesn't promise that its own blocking constructs do.
static void follow_queues(const ck_stream *legacy) {
    const ck_operation *operation = ck_operation_now();
    if (legacy->context->queues != 0 && (operation == NULL || !operation->is_openacc)) {
        ck_emit_join(legacy->context->queues, legacy->timeline);
    }
}

// The legacy stream waits for the blocking streams of its context, and they wait for it.
static ck_timeline couple(ck_stream *stream) {
    if (stream->waits_seen != stream->context->waits) {
        stream->waits_seen = stream->context->waits;
        ck_emit_join(stream->context->start, stream->timeline);
        if (stream->green != NULL) {
            ck_emit_join(stream->green->start, stream->timeline);
        }
    }
    if (stream->handle == CK_LEGACY_STREAM) {
        ck_emit_join(gather(stream->context, CK_BLOCKING_STREAMS), stream->timeline);
        follow_queues(stream);
    } else if (!stream->is_non_blocking) {
        ck_emit_join(ck_stream_of(stream->context, NULL)->timeline, stream->timeline);
        put_ahead(stream, CK_BLOCKING_STREAMS);
    }
    put_ahead(stream, CK_ALL_STREAMS);
    stream->turn = ++stream->context->turns;
    return stream->timeline;
}

static ck_timeline target_of(const ck_wait *wait) {
    if (wait->stream != NULL) {
        return couple(wait->stream);
    }
    return wait->event != NULL ? ck_mark_of_event(wait->event)
                               : gather(wait->context, CK_ALL_STREAMS);
}

// Doing this only when more work comes keeps a poll that fails free of events.
static void freeze_waits(void) {
    for (ck_wait *wait = waits; wait != NULL; wait = wait->next) {
        if (wait->frozen == 0) {
            wait->frozen = ck_new_numbers(1);
            ck_emit_join(target_of(wait), wait->frozen);
        }
    }
}

// The legacy stream's next work still waits for this one's.
void ck_stream_end(ck_stream *stream) {
    freeze_waits();
    gather(stream->context, CK_ALL_STREAMS);
    gather(stream->context, CK_BLOCKING_STREAMS);
    leave_green(stream);
    ck_emit_about(CK_END, stream->timeline);
    stream->timeline = 0;
}

// The task's join comes last, which tells the analyses whose work the next is.
ck_timeline ck_stream_queue(ck_stream *stream) {
    freeze_waits();
    ck_emit_join(ck_task_now().timeline, couple(stream));
    return stream->timeline;
}

bool ck_stream_is_borrowed(const ck_operation *operation, const ck_stream *stream) {
    if (operation->is_in_queue) {
        return stream->handle != CK_LEGACY_STREAM;
    }
    return operation->author == CK_FROM_LLVM && stream->is_non_blocking;
}

void ck_streams_follow_queue(ck_timeline queue, void *shared) {
    ck_context *context = ck_context_now();
    context->queues = context->queues ?: ck_new_numbers(1);
    ck_emit_join(queue, context->queues);
    ck_emit_join(queue, context->marks[CK_ALL_STREAMS]);
    if (shared != NULL) {
        ck_emit_join(queue, ck_stream_queue(ck_stream_of(context, shared)));
    }
}

ck_timeline ck_stream_queue_for(ck_operation *operation, ck_stream *stream) {
    operation->queued_work = true;
    operation->ends_waiting = false;
    if (operation->author == CK_FROM_RUNTIME &&
        (stream->handle == CK_LEGACY_STREAM || operation->is_in_queue)) {
        ck_emit_join(couple(stream), ck_task_now().timeline);
        return ck_task_now().timeline;
    }
    return ck_stream_is_borrowed(operation, stream) ? ck_task_now().timeline
                                                    : ck_stream_queue(stream);
}

ck_access ck_stream_access(ck_operation *operation, ck_stream *stream) {
    return ck_access_by(operation, ck_stream_queue_for(operation, stream), CK_READ,
                        stream->is_doubtful ? CK_DOUBTFUL : 0);
}

void ck_stream_wait_unseen(ck_stream *stream) {
    ck_emit_about(CK_DOUBT, 0);
    if (!stream->is_doubtful) {
        stream->is_doubtful = true;
        CK_APPEND(doubtful, stream); // NOLINT(bugprone-sizeof-expression)
    }
}

// Once the host has waited for such a stream, its signal has come, from work that is known by now.
static void settle_doubts(const ck_wait *wait) {
    const bool is_legacy = wait->stream != NULL && wait->stream->handle == CK_LEGACY_STREAM;
    bool has_waited = doubtful.count > 0 && (wait->event != NULL || is_legacy);
    for (int i = doubtful.count - 1; i >= 0; i--) {
        ck_stream *stream = doubtful.items[i];
        if (stream->context == wait->context || stream == wait->stream) {
            has_waited = true;
            // Another thread may have added a wait meanwhile.
            if (wait->frozen == 0) {
                stream->is_doubtful = false;
                doubtful.items[i] = doubtful.items[--doubtful.count];
            }
        }
    }
    if (has_waited) {
        ck_emit_about(CK_DOUBT, 0);
    }
}

ck_timeline ck_mark_of_event(void *event) {
    return ck_mark_at(CK_EVENT_MARKS, (int64_t)event);
}

void ck_event_record(void *event, ck_timeline timeline) {
    freeze_waits();
    ck_emit_about(CK_END, ck_mark_of_event(event));
    ck_emit_join(timeline, ck_mark_of_event(event));
}

void ck_wait_begin(ck_wait *wait) {
    ck_streams_release();
    wait->frozen = 0;
    wait->next = waits;
    waits = wait;
}

void ck_wait_end(ck_wait *wait, bool succeeded) {
    ck_wait **link = &waits;
    while (*link != wait) {
        link = &(*link)->next;
    }
    *link = wait->next;
    if (succeeded) {
        settle_doubts(wait);
        ck_emit_join(wait->frozen != 0 ? wait->frozen : target_of(wait), ck_task_now().timeline);
    }
    if (wait->frozen != 0) {
        ck_emit_about(CK_END, wait->frozen);
    }
}

void ck_stream_hold(ck_stream *stream) {
    if (!sd_gate_hold(&stream->gate)) {
        return;
    }
    held = stream;
    if (CK_CUDA(cuLaunchHostFunc, stream->handle, sd_gate_pass, &stream->gate) != 0) {
        sd_gate_open(&stream->gate);
        sd_gate_pass(&stream->gate);
    }
}

void ck_streams_release(void) {
    if (held != NULL) {
        sd_gate_open(&held->gate);
    }
}

bool ck_streams_are_held(void) {
    bool is_held = false;
    if (held != NULL) {
        pthread_mutex_lock(&held->gate.lock);
        is_held = held->gate.queued && held->gate.deadline > 0;
        pthread_mutex_unlock(&held->gate.lock);
    }
    return is_held;
}
