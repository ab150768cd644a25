#include "checker/sources/host/handover.h"

#include "checker/process/lock.h"
#include "checker/process/proxies.h"
#include "checker/process/unwinder.h"
#include "checker/sources/host/stops.h"
#include "checker/sources/host/storage.h"
#include "checker/sources/operation.h"
#include "checker/sources/pages/pages.h"

typedef struct {
    ck_task task;
    bool is_still_stopped;
    ck_stop stop;
} handed;

_Static_assert(sizeof(handed) <= CK_REQUEST_BYTES, "a proxy's room for a request");

static bool has_unknown_code(const ck_stop *stop) {
    bool found = ck_module_at(stop->code) == NULL;
    for (int i = 0; i < stop->stack.count && !found; i++) {
        found = ck_module_at(stop->stack.frames[i]) == NULL;
    }
    return found;
}

// The host device's library is loaded in the middle of a call.
static void stand_in(const handed *own) {
    if (has_unknown_code(&own->stop)) {
        (void)CK_UNLOCKED(ck_modules_refresh());
    }
    const ck_task last = ck_task_peek();
    if (last.timeline != own->task.timeline || last.number != own->task.number ||
        last.worker != own->task.worker || last.creator != own->task.creator) {
        ck_task_switch(own->task);
    }
}

// Another thread may have opened the page meanwhile.
static void judge(void *data) {
    handed *own = data;
    const ck_touch *touch = &own->stop.touch;
    stand_in(own);
    if (ck_page_stops(touch->bytes.start, touch->writes)) {
        ck_stop_see(&own->stop);
    }
    own->is_still_stopped = ck_page_stops(touch->bytes.start, touch->writes);
}

static void undo(void *data) {
    const handed *own = data;
    if (own->stop.exemption != NULL) {
        ck_exemption_end(own->stop.exemption);
    }
}

static ck_outcome see_touch(const ck_touch *touch, void *code) {
    const ck_operation *operation = ck_operation_now();
    handed own = {ck_task_peek(), .stop = {*touch, code, .is_in_call = operation != NULL}};
    if (operation != NULL) {
        own.stop.is_transfer = ck_runtime_copy_flags & CK_TRANSFER;
        own.stop.site_of_call = own.stop.is_transfer ? 0 : operation->site;
    }
    if (ck_stop_needs_frames(&own.stop)) {
        own.stop.stack.count = ck_unwind(own.stop.stack.frames, CK_MOST_FRAMES);
    }
    const ck_proxy proxy = operation != NULL ? CK_CALLS_NOTHING : CK_MAY_CALL_CUDA;
    if (!ck_proxies_ask((ck_request){proxy, judge, undo, &own, sizeof own})) {
        return CK_UNJUDGED;
    }
    if (own.stop.exemption != NULL) {
        ck_call_adopts(own.stop.exemption);
    }
    return own.is_still_stopped ? CK_STILL_STOPPED : CK_OPENED;
}

static void judge_crash(void *data) {
    const handed *own = data;
    stand_in(own);
    ck_stop_see_crash(own->stop.code);
}

static void see_crash(void *code) {
    if (ck_storage_is_in_use()) {
        handed own = {ck_task_peek(), .stop.code = code};
        ck_proxies_ask((ck_request){CK_CALLS_NOTHING, judge_crash, NULL, &own, sizeof own});
    }
}

ck_fault_listener ck_handover_listener(void) {
    return (ck_fault_listener){see_touch, see_crash, ck_host_may_have_written};
}
