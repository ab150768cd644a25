// A handle or a plan has one stream for all threads. So setting that is a write of the handle, and
// a call is a read.
#ifndef CK_SOURCES_LIBRARIES_HANDLES_H
#define CK_SOURCES_LIBRARIES_HANDLES_H

#include "checker/process/queue.h"
#include "checker/sources/call.h"

static inline ck_range ck_handle_byte(uint64_t handle) {
    const int64_t address = CK_HANDLES - (int64_t)(handle % (uint64_t)-CK_HANDLES);
    return (ck_range){address, address + 1};
}

static inline void ck_handle_use(ck_call *call, uint64_t handle, ck_mode mode) {
    ck_access access = ck_access_by(&call->operation, ck_task_now().timeline, mode, 0);
    access.actor = CK_BY_HOST;
    snprintf(access.operand, sizeof access.operand, "handle");
    ck_emit_access(access, ck_span_of_range(ck_handle_byte(handle)));
}

static inline void ck_handle_forget(uint64_t handle) {
    ck_emit(&(ck_event){CK_FREE, .allocation.range = ck_handle_byte(handle)});
}

// Threads that all set the same stream do no harm.
static inline void ck_handle_set_stream(ck_call *call, uint64_t handle, bool changes) {
    if (!changes) {
        ck_handle_forget(handle);
    }
    ck_handle_use(call, handle, changes ? CK_WRITE : CK_READ);
}

#endif
