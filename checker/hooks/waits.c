// CUDA's waits, events, host functions and kernel launches, in the runtime's and the driver's API.
#include "checker/core/buffers.h"
#include "checker/core/deferred.h"
#include "checker/core/dispatch.h"
#include "checker/core/driver.h"
#include "checker/core/streams.h"
#include "checker/core/work.h"
#include "checker/hooks/hooks.h"

#include <stdatomic.h>

static bool forward_wait(ck_call *call) {
    ck_streams_release();
    return ck_forward(call);
}

static void wait_for_stream(ck_call *call) {
    if (forward_wait(call)) {
        ck_apply(
            (ck_event){.kind = CK_WAIT_STREAM, .stream = ck_stream_number(call, call->words[0])});
    }
}

static void wait_for_event(ck_call *call) {
    if (forward_wait(call)) {
        ck_apply((ck_event){.kind = CK_WAIT_MARK, .mark = call->words[0]});
    }
}

static void wait_for_device(ck_call *call) {
    const int device = ck_driver_current_device();
    if (forward_wait(call)) {
        ck_apply((ck_event){.kind = CK_WAIT_DEVICE, .device = device});
    }
}

static void apply_on_stream(ck_call *call, ck_event_kind kind, int64_t handle, int64_t mark) {
    const int stream = ck_stream_number(call, handle);
    if (!ck_stream_is_capturing(stream)) {
        ck_apply((ck_event){.kind = kind, .stream = stream, .mark = mark});
    }
}

static void record_event(ck_call *call) {
    if (ck_forward(call)) {
        apply_on_stream(call, CK_RECORD, call->words[1], call->words[0]);
    }
}

static void follow_event(ck_call *call) {
    if (ck_forward(call)) {
        apply_on_stream(call, CK_FOLLOW_MARK, call->words[0], call->words[1]);
    }
}

static void destroy_event(ck_call *call) {
    ck_apply((ck_event){.kind = CK_FORGET, .mark = call->words[0]});
    ck_forward(call);
}

static void destroy_stream(ck_call *call) {
    ck_stream_destroyed(call->words[0]);
    ck_forward(call);
}

static void begin_capture(ck_call *call) {
    ck_streams_may_capture();
    ck_forward(call);
}

static void allow_peers(ck_call *call) {
    ck_work_allow_peers();
    ck_forward(call);
}

// The program can learn from a host function that the stream's earlier work is over. A marker goes
// just ahead of it. That runs on CUDA's thread, so it must not take the checker's lock.
typedef struct marker {
    struct marker *next;
} marker;

static _Atomic(marker *) markers_reached;

static void reach_marker(void *argument) {
    marker *reached = argument;
    reached->next = markers_reached;
    while (!atomic_compare_exchange_weak(&markers_reached, &reached->next, reached)) {
    }
}

void ck_hooks_see_callbacks(void) {
    marker *reached = atomic_exchange(&markers_reached, NULL);
    while (reached != NULL) {
        marker *next = reached->next;
        ck_apply((ck_event){.kind = CK_WAIT_MARK, .mark = (uintptr_t)reached});
        ck_apply((ck_event){.kind = CK_FORGET, .mark = (uintptr_t)reached});
        ck_deferred_see_callback();
        free(reached);
        reached = next;
    }
}

static void call_back(ck_call *call) {
    const int64_t handle = ck_stream_handle(call, call->words[0]);
    const int stream = ck_stream_number(call, handle);
    if (!ck_stream_is_capturing(stream)) {
        marker *ahead = CK_NEW(marker);
        ck_apply((ck_event){.kind = CK_RECORD, .stream = stream, .mark = (uintptr_t)ahead});
        if (!ck_driver_queue_function(handle, reach_marker, ahead)) {
            reach_marker(ahead);
        }
    }
    ck_forward(call);
}

// Its memory is not known, but on the legacy stream it orders other work. A dim3 takes two words.
static void launch_kernel(ck_call *call) {
    ck_dispatch_count_unmodelled(call);
    if (ck_forward(call)) {
        const bool is_graph = ck_is_named(call, "Graph");
        apply_on_stream(call, CK_QUEUE, call->words[is_graph ? 1 : 7], 0);
        ck_note_unseen_work();
    }
}

const ck_hook ck_wait_hooks[] = {
    {"cu?(da)Stream@(Synchronize|Query)", wait_for_stream},
    {"cu?(da)Event@(Synchronize|Query)", wait_for_event},
    {"@(cudaDeviceSynchronize|cudaThreadSynchronize|cuCtxSynchronize|cudaFreeHost)",
     wait_for_device},
    {"cu?(da)EventRecord?(WithFlags)", record_event},
    {"cu?(da)StreamWaitEvent", follow_event},
    {"cu?(da)EventDestroy", destroy_event},
    {"cu?(da)StreamDestroy", destroy_stream},
    {"cu?(da)StreamBeginCapture*", begin_capture},
    {"@(cudaDevice|cuCtx)EnablePeerAccess", allow_peers},
    {"cu?(da)@(LaunchHostFunc|StreamAddCallback)", call_back},
    {"@(cudaLaunchKernel|cudaGraphLaunch)", launch_kernel},
    {0},
};
