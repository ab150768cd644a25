#include "checker/sources/driver/entries.h"

#include "checker/engine/index.h"
#include "checker/sources/contents/nans.h"
#include "checker/sources/cuda/notes.h"
#include "checker/sources/cuda/progress.h"
#include "checker/sources/driver/aliases.h"
#include "checker/sources/driver/allocations.h"
#include "checker/sources/driver/batches.h"
#include "checker/sources/driver/copies.h"
#include "checker/sources/driver/graphs.h"
#include "checker/sources/driver/launches.h"
#include "checker/sources/driver/margins.h"
#include "checker/sources/driver/resources.h"
#include "checker/sources/driver/signals.h"
#include "checker/sources/driver/waits.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/footprint/pauses.h"
#include "checker/sources/frameworks/caches.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/host.h"
#include "checker/sources/statuses.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    uint64_t key;
    const ck_api_row *row;
    bool per_thread;
    bool polls;
    bool uses_memory;
    bool gives_status;
    bool gives_last_error;
} description;

static const ck_api_row no_row;

static _Thread_local struct {
    int depth;        // in the runtime's and the driver's calls
    int driver_depth; // in the driver's alone
    bool owns_operation;
    ck_operation operation; // where no diverted call is under way
    ck_api_call call;
} thread;

static bool matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const ck_api_row *row_for(const char *name, size_t length) {
    const ck_api_row *const tables[] = {
        ck_launch_rows,     ck_copy_rows,   ck_wait_rows,  ck_resource_rows, ck_graph_rows,
        ck_allocation_rows, ck_margin_rows, ck_alias_rows, ck_batch_rows,    ck_signal_rows};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        for (const ck_api_row *row = tables[i]; row->name != NULL; row++) {
            if (strlen(row->name) == length && strncmp(row->name, name, length) == 0) {
                return row;
            }
        }
    }
    return &no_row;
}

static const description *describe(bool of_driver, Sanitizer_CallbackId id, const char *name) {
    static ck_index descriptions;
    description *known = ck_index_get(&descriptions, 2 * (uint64_t)id + of_driver, sizeof *known);
    if (known->row == NULL) {
        known->per_thread = matches("*_pt@(sz|ds)*", name);
        known->row = row_for(name, strlen(name) - (known->per_thread ? strlen("_ptsz") : 0));
        known->polls = matches("*@(Query|LastError|GetCurrent|GetDevice)*", name);
        known->uses_memory = matches("cu@(Launch|GraphLaunch|Memcpy|Memset)*", name);
        known->gives_last_error = matches("cuda*LastError*", name);
        known->gives_status = !matches("*@(Error|ChannelDesc|CallConfiguration)*", name);
    }
    return known;
}

static ck_operation *open_operation(ck_activity activity) {
    if (thread.depth++ == 0) {
        thread.owns_operation = ck_operation_now() == NULL;
        if (thread.owns_operation) {
            thread.operation = (ck_operation){.activity = activity};
            ck_operation_enter(&thread.operation);
        }
        ck_task_catch_up();
    }
    return ck_operation_now();
}

static void close_operation(void) {
    if (--thread.depth == 0 && thread.owns_operation) {
        ck_operation_leave(&thread.operation);
    }
}

ck_api_call *ck_api_call_now(void) {
    return thread.driver_depth > 0 ? &thread.call : NULL;
}

static void end_wait(ck_api_call *call) {
    if (!call->is_waiting) {
        return;
    }
    ck_wait_end(&call->wait, call->status == CUDA_SUCCESS);
    if (call->status == CUDA_SUCCESS) {
        ck_progress_see_wait(&call->wait);
    }
    call->operation->ends_waiting |= call->status == CUDA_SUCCESS;
}

static void hold_back(ck_api_call *call) {
    ck_operation *operation = call->operation;
    if (sd_shake_current().enabled && !operation->is_held && !ck_is_openmp(operation)) {
        operation->is_held = true;
        ck_stream_hold(call->stream);
    }
}

static void enter_driver(const description *routine, const Sanitizer_CallbackData *data) {
    ck_api_call *call = &thread.call;
    *call = (ck_api_call){
        .name = data->functionName,
        .is_announced = true,
        .row = routine->row,
        .parameters = data->functionParams,
        .operation = ck_operation_now(),
        .context = ck_context_of(data->context),
        .default_stream = routine->per_thread ? CK_THREADS_STREAM : CK_LEGACY_STREAM,
    };
    if (call->row->stream_at != 0) {
        const char *place = (const char *)call->parameters + call->row->stream_at - 1;
        ck_api_use_stream(call, *(void *const *)place);
    }
    if (routine->uses_memory) {
        ck_caches_see_work();
    }
    if (call->row->enter != NULL) {
        call->row->enter(call);
    }
    if (call->row->queues_work) {
        call->is_capturing = ck_stream_is_capturing(call->stream);
    }
    if (routine->uses_memory && ck_runtime_copy_flags == 0 && ck_copies_are_followed() &&
        call->operation->author != CK_FROM_ROW) {
        ck_copies_prepare();
    }
    if (call->row->prepare != NULL) {
        call->row->prepare(call);
    }
    ck_copy_prepare(call);
    if (call->row->queues_work && !call->is_capturing) {
        hold_back(call);
    }
}

static void exit_driver(CUresult status) {
    ck_api_call *call = &thread.call;
    call->status = status;
    if (call->row->exit != NULL) {
        call->row->exit(call);
    }
    ck_copy_finish(call);
    ck_batches_finish();
    ck_call_ends_exemptions();
    end_wait(call);
    ck_resources_finish(call);
    ck_graphs_finish(call);
    if (call->is_capturing && status == CUDA_SUCCESS) {
        call->operation->queued_work = true;
        ck_note_captured(call->stream, call->operation, NULL);
    }
    if (status == CUDA_SUCCESS && call->operation->ends_waiting) {
        ck_observer_poll(); // the program may crash on what it finds next
        ck_nans_poll();
    } else if (ck_is_crash((int)status)) {
        ck_observer_see_crash((int)status);
    }
}

static void see_status(const description *routine, const Sanitizer_CallbackData *data) {
    const int *status = data->functionReturnValue;
    if (status != NULL && routine->gives_last_error) {
        ck_status_see_asked(*status);
    } else if (status != NULL && routine->gives_status) {
        // The first parameter tells a retry from another use. It has at least these four bytes.
        const int *first = data->functionParams;
        ck_status_see(&thread.operation, *status, first != NULL ? *first : 0);
    }
}

void ck_api_see(bool of_driver, Sanitizer_CallbackId id, const Sanitizer_CallbackData *data) {
    const description *routine = describe(of_driver, id, data->functionName);
    if (data->callbackSite == SANITIZER_API_ENTER) {
        open_operation((ck_activity){data->functionName, .polls = routine->polls});
        if (of_driver && thread.driver_depth++ == 0) {
            ck_driver_call_begin();
            enter_driver(routine, data);
        }
        return;
    }
    // The call in which the driver started has had no entry.
    if (thread.depth == 0 || (of_driver && thread.driver_depth == 0)) {
        return;
    }
    // The checker's own calls at the exit may be reported, and must count as nested.
    if (of_driver && thread.driver_depth == 1) {
        const CUresult *status = data->functionReturnValue;
        exit_driver(status != NULL ? *status : CUDA_SUCCESS);
        ck_driver_call_end();
    }
    thread.driver_depth -= of_driver;
    if (thread.depth == 1 && thread.owns_operation) {
        see_status(routine, data);
    }
    close_operation();
}

ck_api_call *ck_api_open_unannounced(void) {
    thread.call = (ck_api_call){.name = "CUDA", .row = &no_row, .default_stream = CK_LEGACY_STREAM};
    thread.call.operation = open_operation((ck_activity){.name = thread.call.name});
    return &thread.call;
}

void ck_api_close_unannounced(void) {
    end_wait(&thread.call);
    close_operation();
}
