#include "interop/stream.h"

#include "interop/backend.h"
#include "offload/errors.h"
#include "offload/shake.h"
#include "offload/timer.h"

#include <stdlib.h>

struct sd_stream {
    sd_queue *queue;
    sd_gate gate;
    double paired_until; // while this lies ahead, the gate's deadline is another stream's too
};

sd_stream *sd_stream_create(void) {
    sd_stream *stream = sd_host_alloc(1, sizeof *stream);
    stream->queue = sd_queue_create();
    sd_gate_init(&stream->gate);
    return stream;
}

void sd_stream_destroy(sd_stream *stream) {
    sd_stream_wait(stream);
    sd_queue_destroy(stream->queue);
    sd_gate_destroy(&stream->gate);
    free(stream);
}

static bool is_paired(const sd_stream *stream) {
    return stream->paired_until > 0 && sd_seconds() < stream->paired_until;
}

// OpenMP 5.1 says that `interop use` waits for the work on a targetsync stream, but LLVM's runtime
// returns at once (llvm-project#62627). So this asks the stream itself.
void sd_stream_wait(sd_stream *stream) {
    if (!is_paired(stream)) {
        sd_gate_open(&stream->gate);
    }
    sd_queue_wait(stream->queue);
}

static void hold_until(sd_stream *stream, double deadline) {
    if (sd_gate_shut(&stream->gate, deadline)) {
        sd_queue_call(stream->queue, sd_gate_pass, &stream->gate);
    }
}

void sd_stream_release_together(sd_stream *first, sd_stream *second) {
    const double delay = sd_shake_delay(SD_HOLD_LIBRARY);
    if (delay == 0) {
        return;
    }
    // CUDA may run the two gates one after the other, so they share a deadline, not a barrier.
    const double deadline = sd_seconds() + delay;
    first->paired_until = deadline;
    second->paired_until = deadline;
    hold_until(first, deadline);
    hold_until(second, deadline);
}

sd_queue *sd_stream_begin_work(sd_stream *stream) {
    if (!is_paired(stream) && sd_gate_hold(&stream->gate)) {
        sd_queue_call(stream->queue, sd_gate_pass, &stream->gate);
    }
    return stream->queue;
}

sd_queue *sd_stream_queue(sd_stream *stream) {
    return stream->queue;
}

const char *sd_stream_origin(const sd_stream *stream) {
    return sd_queue_origin(stream->queue);
}
