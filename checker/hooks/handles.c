#include "checker/hooks/handles.h"

#include "checker/core/driver.h"
#include "checker/core/streams.h"
#include "checker/hooks/hooks.h"
#include "checker/order/index.h"

static ck_index handles;

const ck_handle *ck_handle_find(int64_t handle) {
    return ck_index_find(&handles, handle);
}

static void create(ck_call *call) {
    if (ck_forward(call)) {
        const int64_t made = *(int64_t *)ck_pointer(call, 0);
        ck_handle *handle = ck_index_get(&handles, made, sizeof *handle);
        *handle = (ck_handle){.key = made, .device = ck_driver_current_device()};
    }
}

// cuBLAS's manual says that this waits for the device. cuSOLVER's doesn't.
static void destroy(ck_call *call) {
    const bool waits = ck_is_named(call, "cublas");
    const ck_handle *handle = ck_handle_find(call->words[0]);
    const ck_event event = {waits ? CK_WAIT_DEVICE : CK_DOUBT, CK_HOST,
                            .device = handle != NULL ? handle->device : 0};
    ck_index_remove(&handles, call->words[0]);
    ck_streams_release();
    if (ck_forward(call)) {
        ck_apply(event);
    }
}

static void set_stream(ck_call *call) {
    ck_handle *handle = ck_forward(call) ? ck_index_find(&handles, call->words[0]) : NULL;
    if (handle != NULL) {
        handle->stream = call->words[1];
    }
}

static void set_pointer_mode(ck_call *call) {
    ck_handle *handle = ck_forward(call) ? ck_index_find(&handles, call->words[0]) : NULL;
    if (handle != NULL) {
        handle->scalars_on_device = ck_int(call, 1) != 0;
    }
}

const ck_hook ck_handle_hooks[] = {
    {"@(cublas|cusolverDn)Create", create},
    {"@(cublas|cusolverDn)Destroy", destroy},
    {"@(cublas|cusolverDn)SetStream", set_stream},
    {"cublasSetPointerMode", set_pointer_mode},
    {0},
};
