#include "checker/order/order.h"

#include "checker/order/index.h"
#include "checker/order/memory.h"

#include <string.h>

typedef struct {
    uint64_t ticks[CK_MOST_STREAMS];
} vector_clock;

typedef struct {
    uint64_t mark;
    vector_clock clock;
} recorded_mark;

typedef struct {
    ck_stream_kind kind;
    int device;
    vector_clock clock;
    CK_LIST(ck_access) pending;
} stream_state;

struct ck_order {
    int stream_count;
    stream_state streams[CK_MOST_STREAMS];
    vector_clock host;
    ck_index marks;
    CK_LIST(ck_access) conflicts;
    uint64_t dropped;
};

ck_order *ck_order_create(void) {
    return CK_NEW(ck_order);
}

void ck_order_destroy(ck_order *order) {
    for (int stream = 0; stream < order->stream_count; stream++) {
        free(order->streams[stream].pending.items);
    }
    ck_index_clear(&order->marks);
    free(order->conflicts.items);
    free(order);
}

static void join(const ck_order *order, vector_clock *clock, const vector_clock *other) {
    for (int stream = 0; stream < order->stream_count; stream++) {
        if (other->ticks[stream] > clock->ticks[stream]) {
            clock->ticks[stream] = other->ticks[stream];
        }
    }
}

static void remove_pending(stream_state *state, int first, int count) {
    if (count > 0) {
        ck_access *gap = state->pending.items + first;
        state->pending.count -= count;
        memmove(gap, gap + count, (state->pending.count - first) * sizeof *gap);
    }
}

static void host_waits(ck_order *order, const vector_clock *clock) {
    join(order, &order->host, clock);
    for (int stream = 0; stream < order->stream_count; stream++) {
        stream_state *state = &order->streams[stream];
        int over = 0;
        while (over < state->pending.count &&
               state->pending.items[over].tick <= order->host.ticks[stream]) {
            over++;
        }
        remove_pending(state, 0, over);
    }
}

// A number that is used again goes on counting, so that old marks stay true.
static void open_stream(ck_order *order, const ck_event *event) {
    stream_state *state = &order->streams[event->stream];
    const uint64_t ticks = state->clock.ticks[event->stream];
    state->kind = event->stream_kind;
    state->device = event->device;
    state->clock = (vector_clock){0};
    state->clock.ticks[event->stream] = ticks;
    if (event->stream >= order->stream_count) {
        order->stream_count = event->stream + 1;
    }
}

// The legacy stream waits for the blocking streams of its device, and they wait for it.
static vector_clock *queue_work(ck_order *order, int stream) {
    stream_state *state = &order->streams[stream];
    for (int i = 0; state->kind != CK_NON_BLOCKING && i < order->stream_count; i++) {
        const stream_state *other = &order->streams[i];
        const bool coupled = other->kind != CK_NON_BLOCKING && other->kind != state->kind;
        if (coupled && other->device == state->device) {
            join(order, &state->clock, &other->clock);
        }
    }
    state->clock.ticks[stream]++;
    return &state->clock;
}

static void find_conflicts(ck_order *order, const vector_clock *clock, const ck_access *access) {
    for (int stream = 0; stream < order->stream_count; stream++) {
        const stream_state *state = &order->streams[stream];
        for (int i = state->pending.count - 1; i >= 0; i--) {
            const ck_access *earlier = &state->pending.items[i];
            if (earlier->tick <= clock->ticks[stream]) {
                break;
            }
            if ((earlier->writes || access->writes) &&
                ck_span_overlap(&earlier->span, &access->span) != CK_APART) {
                CK_APPEND(order->conflicts, *earlier);
            }
        }
    }
}

// Whatever conflicts with an access also conflicts with its repetition, so a loop needs no memory.
static void remember(ck_order *order, int stream, ck_access access) {
    stream_state *state = &order->streams[stream];
    for (int i = state->pending.count - 1; i >= 0; i--) {
        const ck_access *earlier = &state->pending.items[i];
        if (earlier->site == access.site && earlier->writes == access.writes &&
            ck_span_equal(&earlier->span, &access.span)) {
            remove_pending(state, i, 1);
            break;
        }
    }
    if (state->pending.count == CK_MOST_PENDING) {
        remove_pending(state, 0, CK_MOST_PENDING / 2);
        order->dropped += CK_MOST_PENDING / 2;
    }
    access.stream = stream;
    access.tick = state->clock.ticks[stream];
    CK_APPEND(state->pending, access);
}

static void make_access(ck_order *order, const ck_event *event) {
    if (event->stream == CK_HOST) {
        find_conflicts(order, &order->host, &event->access);
    } else {
        find_conflicts(order, &order->streams[event->stream].clock, &event->access);
        remember(order, event->stream, event->access);
    }
}

static void wait_for_device(ck_order *order, int device) {
    for (int stream = 0; stream < order->stream_count; stream++) {
        if (order->streams[stream].device == device) {
            host_waits(order, &order->streams[stream].clock);
        }
    }
}

static void doubt(ck_order *order, int waited) {
    const vector_clock *clock = waited == CK_HOST ? NULL : queue_work(order, waited);
    for (int stream = 0; stream < order->stream_count; stream++) {
        for (int i = 0; i < order->streams[stream].pending.count; i++) {
            ck_access *access = &order->streams[stream].pending.items[i];
            access->doubtful |= clock == NULL || access->tick <= clock->ticks[stream];
        }
    }
}

// Waiting for a mark that was never recorded waits for nothing.
static void use_mark(ck_order *order, const ck_event *event) {
    const recorded_mark *mark = ck_index_find(&order->marks, event->mark);
    if (mark != NULL && event->kind == CK_WAIT_MARK) {
        host_waits(order, &mark->clock);
    } else if (mark != NULL) {
        join(order, queue_work(order, event->stream), &mark->clock);
    }
}

static void record(ck_order *order, const ck_event *event) {
    recorded_mark *mark = ck_index_get(&order->marks, event->mark, sizeof *mark);
    mark->clock = *queue_work(order, event->stream);
}

ck_accesses ck_order_apply(ck_order *order, const ck_event *event) {
    order->conflicts.count = 0;
    switch (event->kind) {
    case CK_OPEN:
        open_stream(order, event);
        break;
    case CK_QUEUE:
        queue_work(order, event->stream);
        break;
    case CK_ACCESS:
        make_access(order, event);
        break;
    case CK_RECORD:
        record(order, event);
        break;
    case CK_FORGET:
        ck_index_remove(&order->marks, event->mark);
        break;
    case CK_FOLLOW_MARK:
    case CK_WAIT_MARK:
        use_mark(order, event);
        break;
    case CK_WAIT_STREAM:
        host_waits(order, queue_work(order, event->stream));
        break;
    case CK_WAIT_DEVICE:
        wait_for_device(order, event->device);
        break;
    default:
        doubt(order, event->stream);
        break;
    }
    return (ck_accesses){order->conflicts.items, order->conflicts.count};
}

ck_accesses ck_order_pending(const ck_order *order, int stream) {
    const stream_state *state = &order->streams[stream];
    return (ck_accesses){state->pending.items, state->pending.count};
}

uint64_t ck_order_dropped(const ck_order *order) {
    return order->dropped;
}
