#include "checker/sources/cuda/own_work.h"

#include "checker/ledger/ledger.h"
#include "checker/sources/cuda/calls.h"
#include "checker/sources/statuses.h"
#include "offload/timer.h"

#include <sys/mman.h>

// From cuda.h.
enum {
    CAPTURE_MODE_RELAXED = 2,
    EVENT_DISABLE_TIMING = 2,
    POINTER_MEMORY_TYPE = 2,
    POINTER_ON_DEVICE = 3,
    REGISTER_FOR_DEVICE = 2,
    USES_HOST_PAGE_TABLES = 100,
};

int ck_own_work_begin(ck_context *context) {
    int mode = CAPTURE_MODE_RELAXED;
    (void)CK_CUDA(cuThreadExchangeStreamCaptureMode, &mode);
    (void)CK_CUDA(cuCtxPushCurrent_v2, context->handle);
    return mode;
}

void ck_own_work_end(int capture_mode) {
    void *popped = NULL;
    (void)CK_CUDA(cuCtxPopCurrent_v2, &popped);
    (void)CK_CUDA(cuThreadExchangeStreamCaptureMode, &capture_mode);
}

void *ck_own_stream(ck_context *context) {
    void *made = NULL;
    if (context->own_stream == NULL && CK_CUDA(cuStreamCreate, &made, CK_CUDA_NON_BLOCKING) == 0) {
        context->own_stream = made;
    }
    return context->own_stream;
}

ck_pinned ck_own_pinned_memory(size_t bytes) {
    ck_pinned made = {mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    const bool is_ready =
        made.on_host != MAP_FAILED &&
        CK_CUDA(cuMemHostRegister_v2, made.on_host, bytes, REGISTER_FOR_DEVICE) == 0 &&
        CK_CUDA(cuMemHostGetDevicePointer_v2, &made.on_device, made.on_host, 0) == 0;
    return is_ready ? made : (ck_pinned){0};
}

int ck_context_failure(ck_context *context) {
    const int mode = ck_own_work_begin(context);
    const int status = CK_CUDA(cuStreamQuery, ck_own_stream(context));
    ck_own_work_end(mode);
    return ck_is_crash(status) ? status : 0;
}

// Memory from a pool belongs to no context.
static ck_context *context_for(void *handle) {
    return handle != NULL ? ck_context_of(handle) : ck_context_now();
}

bool ck_cuda_download(void *context, void *target, int64_t source, size_t bytes) {
    ck_context *owner = context_for(context);
    const int mode = ck_own_work_begin(owner);
    void *stream = ck_own_stream(owner);
    const bool done = stream != NULL &&
                      CK_CUDA(cuMemcpyDtoHAsync_v2, target, source, bytes, stream) == 0 &&
                      CK_CUDA(cuStreamSynchronize, stream) == 0;
    ck_own_work_end(mode);
    return done;
}

bool ck_cuda_fill(void *context, ck_range range, uint32_t word) {
    ck_context *owner = context_for(context);
    const int mode = ck_own_work_begin(owner);
    void *stream = ck_own_stream(owner);
    const size_t words = (range.end - range.start) / sizeof word;
    const bool done = stream != NULL &&
                      CK_CUDA(cuMemsetD32Async, range.start, word, words, stream) == 0 &&
                      CK_CUDA(cuStreamSynchronize, stream) == 0;
    ck_own_work_end(mode);
    return done;
}

int64_t ck_cuda_free_bytes(ck_context *context) {
    size_t free_bytes = 0;
    size_t total = 0;
    if (context->handle != NULL) {
        const int mode = ck_own_work_begin(context);
        (void)CK_CUDA(cuMemGetInfo_v2, &free_bytes, &total);
        ck_own_work_end(mode);
    }
    return (int64_t)free_bytes;
}

bool ck_gpu_reaches_host_memory(void) {
    int shared = 0;
    const int device = ck_context_now()->device;
    return CK_CUDA(cuDeviceGetAttribute, &shared, USES_HOST_PAGE_TABLES, device) == 0 && shared;
}

bool ck_is_unknown_to_cuda(int64_t address) {
    int type = 0;
    return CK_CUDA(cuPointerGetAttribute, &type, POINTER_MEMORY_TYPE, address) ==
           CK_CUDA_INVALID_VALUE;
}

bool ck_gpu_has_address(int64_t address) {
    int64_t on_device = 0;
    return CK_CUDA(cuPointerGetAttribute, &on_device, POINTER_ON_DEVICE, address) == 0 &&
           on_device == address;
}

// An event follows what the default stream's rules make the stream wait for, and a query doesn't.
bool ck_stream_drain(ck_stream *stream) {
    static bool has_given_up;
    void *event = NULL;
    if (has_given_up) {
        return false;
    }
    ck_streams_release();
    const int mode = ck_own_work_begin(stream->context);
    int status = CK_CUDA(cuEventCreate, &event, EVENT_DISABLE_TIMING);
    if (status == 0) {
        const double deadline = sd_seconds() + CK_LONGEST_DRAIN_SECONDS;
        status = CK_CUDA(cuEventRecord, event, stream->handle) == 0 ? CK_CUDA_NOT_READY : -1;
        while (status == CK_CUDA_NOT_READY && sd_seconds() < deadline) {
            status = CK_CUDA(cuEventQuery, event);
        }
        (void)CK_CUDA(cuEventDestroy_v2, event);
    }
    ck_own_work_end(mode);
    if (status == CK_CUDA_NOT_READY) {
        has_given_up = true;
        ck_give_up(CK_ROW_LONGEST_DRAIN_SECONDS);
    }
    return status == 0;
}
