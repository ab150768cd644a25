#include "checker/sources/footprint/pauses.h"

#include "checker/ledger/ledger.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/timer.h"

#include <cuda.h>

static bool is_paused;
static int calls;

static void let_others_in(void) {
    ck_pause(CK_POLL_MICROSECONDS * 1e-6);
}

void ck_driver_call_begin(void) {
    while (is_paused) {
        let_others_in();
    }
    calls++;
}

void ck_driver_call_end(void) {
    CK_ASSERT(calls > 0);
    calls--;
}

bool ck_context_becomes_idle(void *context) {
    const double deadline = sd_seconds() + CK_BUSY_SECONDS;
    void *event = NULL;
    const int mode = ck_own_work_begin(ck_context_of(context));
    int status = CK_CUDA(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
    if (status == 0) {
        status = CK_CUDA(cuCtxRecordEvent, context, event) ?: CK_CUDA_NOT_READY;
        while (status == CK_CUDA_NOT_READY && sd_seconds() < deadline) {
            status = CK_CUDA(cuEventQuery, event);
        }
        (void)CK_CUDA(cuEventDestroy_v2, event);
    }
    ck_own_work_end(mode);
    return status == 0;
}

bool ck_driver_pause(void) {
    // Another thread may be waiting for this call to end.
    ck_driver_call_end();
    ck_driver_call_begin();
    is_paused = true;
    ck_streams_release();
    const double deadline = sd_seconds() + CK_BUSY_SECONDS;
    while (calls > 1 && sd_seconds() < deadline) {
        let_others_in();
    }
    return calls == 1;
}

void ck_driver_resume(void) {
    is_paused = false;
}
