#include "suites/harness/streams.h"

#include "offload/shake.h"
#include "offload/timer.h"

#include <stdio.h>

static cudaStream_t streams[CASE_STREAMS];
static sd_gate gates[CASE_STREAMS];

cudaStream_t case_stream_of(omp_interop_t object) {
    EXPECT(object != omp_interop_none);
    int status = omp_irc_success;
    cudaStream_t stream = omp_get_interop_ptr(object, omp_ipr_targetsync, &status);
    EXPECT_EQUAL(status, omp_irc_success);
    EXPECT(stream != NULL);
    return stream;
}

cudaStream_t case_stream(int which) {
    if (streams[which] != NULL) {
        return streams[which];
    }
    sd_gate_init(&gates[which]);
    omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
    if (object != omp_interop_none) {
        streams[which] = case_stream_of(object);
    } else {
        printf("OpenMP interop gave no stream, so this run uses a plain CUDA one.\n");
        CHECK(cudaStreamCreateWithFlags(&streams[which], cudaStreamNonBlocking));
    }
    return streams[which];
}

static sd_gate *gate_of(cudaStream_t stream) {
    int which = 0;
    while (which < CASE_STREAMS - 1 && streams[which] != stream) {
        which++;
    }
    EXPECT(streams[which] == stream);
    return &gates[which];
}

void case_hold_stream(cudaStream_t stream) {
    if (sd_gate_hold(gate_of(stream))) {
        CHECK(cudaLaunchHostFunc(stream, sd_gate_pass, gate_of(stream)));
    }
}

// CUDA may run host functions one after another, so the second stream waits on an event instead.
void case_release_together(cudaStream_t first, cudaStream_t second) {
    case_hold_stream(first);
    cudaEvent_t released = NULL;
    CHECK(cudaEventCreateWithFlags(&released, cudaEventDisableTiming));
    CHECK(cudaEventRecord(released, first));
    CHECK(cudaStreamWaitEvent(second, released, 0));
    CHECK(cudaEventDestroy(released));
}

void case_wait(cudaStream_t stream) {
    sd_gate_open(gate_of(stream));
    CHECK(cudaStreamSynchronize(stream));
}

static void sleep_briefly(void *unused) {
    (void)unused;
    sd_sleep_until(sd_seconds() + 0.02);
}

void case_stall(cudaStream_t stream) {
    CHECK(cudaLaunchHostFunc(stream, sleep_briefly, NULL));
}

void case_queue_copy(cudaStream_t stream, double *target, const double *source, size_t count) {
    CHECK(cudaMemcpyAsync(case_device(target), case_device(source), count * sizeof *source,
                          cudaMemcpyDeviceToDevice, stream));
}
