#include "checker/sources/driver/api.h"

ck_stream *ck_api_stream(const ck_api_call *call, void *context, void *handle) {
    return ck_stream_of(ck_context_of(context), handle != NULL ? handle : call->default_stream);
}

void ck_api_wait(ck_api_call *call, ck_wait wait) {
    if (call->is_waiting) {
        ck_wait_end(&call->wait, true);
    }
    call->is_waiting = true;
    call->wait = wait;
    ck_wait_begin(&call->wait);
}

void ck_api_use_stream(ck_api_call *call, void *handle) {
    if (handle == CK_THREADS_STREAM || handle == CK_LEGACY_STREAM) {
        call->default_stream = handle;
    }
    call->stream = ck_api_stream(call, call->context->handle, handle);
    // A runtime may have added to its streams during one of the checker's own copies.
    if (call->operation->author == CK_FROM_LLVM) {
        ck_stream_learn_flags(call->stream);
    }
}
