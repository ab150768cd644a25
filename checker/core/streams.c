#include "checker/core/streams.h"

#include "checker/core/driver.h"
#include "checker/core/log.h"
#include "checker/core/settings.h"
#include "checker/order/event_log.h"
#include "offload/shake.h"

#include <unistd.h>

enum {
    LEGACY_HANDLE = 1,
    PER_THREAD_HANDLE = 2,
};

typedef struct {
    int64_t handle;
    int device; // these two tell the default streams apart
    int thread;
    bool alive;
    sd_gate gate;
} stream_record;

static stream_record streams[CK_MOST_STREAMS];
static int stream_count;
static bool may_capture;

static ck_order *engine(void) {
    static ck_order *order;
    if (order == NULL) {
        order = ck_order_create();
    }
    return order;
}

static void log_event(const ck_event *event) {
    static FILE *file;
    if (file == NULL) {
        file = ck_log_create("events");
        fputs(CK_EVENT_LOG_HEADER, file);
    }
    ck_event_write(file, event);
    fflush(file);
}

ck_accesses ck_apply(ck_event event) {
    if (ck_options.events) {
        log_event(&event);
    }
    return ck_order_apply(engine(), &event);
}

ck_accesses ck_pending_on(int stream) {
    return ck_order_pending(engine(), stream);
}

ck_accesses ck_pending_against(ck_span span, bool writes) {
    return ck_apply((ck_event){CK_ACCESS, CK_HOST, .access = {.span = span, .writes = writes}});
}

int ck_stream_count(void) {
    return stream_count;
}

uint64_t ck_accesses_dropped(void) {
    return ck_order_dropped(engine());
}

static int free_number(void) {
    for (int i = 0; i < stream_count; i++) {
        if (!streams[i].alive && ck_pending_on(i).count == 0) {
            return i;
        }
    }
    if (stream_count == CK_MOST_STREAMS) {
        return -1;
    }
    sd_gate_init(&streams[stream_count].gate);
    return stream_count++;
}

// Streams past the limit are taken as one, which can hide a fault but never invents one.
static int open_stream(int64_t handle, int device, int thread) {
    const int number = free_number();
    if (number < 0) {
        static bool said;
        if (!said) {
            ck_log("limit\tstreams");
        }
        said = true;
        ck_apply((ck_event){.kind = CK_DOUBT, .stream = CK_HOST});
        return CK_MOST_STREAMS - 1;
    }
    stream_record *stream = &streams[number];
    stream->handle = handle;
    stream->device = device;
    stream->thread = thread;
    stream->alive = true;

    ck_event event = {CK_OPEN, number, CK_LEGACY, .device = ck_driver_current_device()};
    if (handle != LEGACY_HANDLE) {
        event.stream_kind = ck_driver_stream_blocks(handle) ? CK_BLOCKING : CK_NON_BLOCKING;
    }
    ck_apply(event);
    return number;
}

int64_t ck_stream_handle(const ck_call *call, int64_t given) {
    if (given != 0) {
        return given;
    }
    return call->routine->per_thread ? PER_THREAD_HANDLE : LEGACY_HANDLE;
}

int ck_stream_number(const ck_call *call, int64_t handle) {
    handle = ck_stream_handle(call, handle);
    const int device = handle <= PER_THREAD_HANDLE ? ck_driver_current_device() : 0;
    const int thread = handle == PER_THREAD_HANDLE ? gettid() : 0;
    for (int i = 0; i < stream_count; i++) {
        const stream_record *stream = &streams[i];
        if (stream->alive && stream->handle == handle && stream->device == device &&
            stream->thread == thread) {
            return i;
        }
    }
    return open_stream(handle, device, thread);
}

void ck_stream_destroyed(int64_t handle) {
    for (int i = 0; i < stream_count; i++) {
        streams[i].alive &= streams[i].handle != handle;
    }
}

void ck_streams_may_capture(void) {
    may_capture = true;
}

bool ck_stream_is_capturing(int stream) {
    return may_capture && ck_driver_stream_is_capturing(streams[stream].handle);
}

bool ck_stream_drain(int stream) {
    const stream_record *record = &streams[stream];
    const bool reachable = record->alive && (record->thread == 0 || record->thread == gettid());
    ck_streams_release();
    return reachable && ck_driver_drain(record->handle);
}

void ck_stream_hold(int stream) {
    sd_gate *gate = &streams[stream].gate;
    if (sd_gate_hold(gate) &&
        !ck_driver_queue_function(streams[stream].handle, sd_gate_pass, gate)) {
        sd_gate_open(gate);
        sd_gate_pass(gate);
    }
}

void ck_streams_release(void) {
    for (int i = 0; sd_shake_current().enabled && i < stream_count; i++) {
        sd_gate_open(&streams[i].gate);
    }
}
