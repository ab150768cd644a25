#include "checker/sources/driver/resources.h"

#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/contents/inspector.h"
#include "checker/sources/contents/nans.h"
#include "checker/sources/cuda/arguments.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/cuda/progress.h"
#include "checker/sources/driver/allocations.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/variables.h"
#include "checker/sources/pages/pages.h"

static void see_module(ck_api_call *call, const Sanitizer_ResourceModuleData *data) {
    const bool is_own = !ck_is_librarys(call->operation);
    if (is_own && !ck_options.order_only && call->is_announced) {
        ck_variables_note(data, ck_site_of(call->operation));
    }
    if (ck_patches_are_wanted() && (is_own || ck_options.observe_libraries)) {
        ck_patches_apply(data);
    }
}

static void end_context(void *context) {
    ck_observer_close(context);
    ck_progress_see_wait(&(ck_wait){.context = ck_context_of(context)});
    ck_context_of(context)->progress = (ck_pinned){0};
    ck_nans_poll();
    ck_inspector_close(context);
    ck_patches_close(context);
    ck_context_end(context);
    ck_allocations_end_with(context);
}

void ck_resource_see(ck_api_call *call, Sanitizer_CallbackId id, const void *data) {
    const Sanitizer_ResourceContextData *context = data;
    const Sanitizer_ResourceStreamData *stream = data;
    if (id == SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_STARTING) {
        ck_context_begin(context->context, context->device);
    } else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_FINISHED) {
        ck_context_begin(context->context, context->device);
        ck_count(CK_CONTEXTS);
        call->new_context = ck_context_of(context->context);
    } else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
        end_context(context->context);
    } else if (id == SANITIZER_CBID_RESOURCE_STREAM_CREATED && stream->stream != NULL) {
        call->new_stream = ck_api_stream(call, stream->context, stream->stream);
    } else if (id == SANITIZER_CBID_RESOURCE_STREAM_DESTROY_STARTING && stream->stream != NULL) {
        ck_stream_end(call->stream ?: ck_api_stream(call, stream->context, stream->stream));
    } else if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
        see_module(call, data);
    } else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
        void *module = ((const Sanitizer_ResourceModuleData *)data)->module;
        ck_arguments_forget_functions();
        ck_patches_forget(module);
        ck_variables_forget(module);
    } else if (id >= SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC &&
               id <= SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC) {
        ck_allocation_see(call, id, data);
    }
}

void ck_resources_finish(ck_api_call *call) {
    ck_variables_locate();
    ck_allocations_finish(call);
    if (call->status != CUDA_SUCCESS) {
        return;
    }
    if (call->new_stream != NULL) {
        ck_stream_learn_flags(call->new_stream);
    }
    if (call->new_context != NULL) {
        ck_progress_open(call->new_context);
    }
    if (call->new_context != NULL && ck_inspects()) {
        ck_inspector_open(call->new_context);
    }
    if (call->new_context != NULL && !ck_options.order_only) {
        ck_observer_open(call->new_context);
        if (ck_gpu_reaches_host_memory()) {
            ck_pages_give_up(CK_ROW_SHARED_PAGE_TABLES);
        }
    }
}

// The driver's report of a green context's stream gives that context for the stream.
static void create_stream(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        void *made = *((const cuStreamCreate_params *)call->parameters)->phStream;
        ck_context *context = call->new_stream != NULL ? call->new_stream->context : call->context;
        call->new_stream = ck_stream_of(context, made);
    }
}

static void create_green(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        void *made = *((const cuGreenCtxCreate_params *)call->parameters)->phCtx;
        ck_green_begin(made, call->new_stream != NULL ? call->new_stream->context : call->context);
    }
    call->new_stream = NULL;
}

static void convert_green(ck_api_call *call) {
    ck_green *green = ck_green_of(((const cuCtxFromGreenCtx_params *)call->parameters)->hCtx);
    if (green != NULL) {
        green->may_be_current = true;
    }
}

static void destroy_green(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        ck_green_end(((const cuGreenCtxDestroy_params *)call->parameters)->hCtx);
    }
}

static void allow_peers(ck_api_call *call) {
    call->context->has_peers = true;
}

// Modules may be loaded while the context is being made.
static void before_context(ck_api_call *call) {
    (void)call;
    ck_patches_choose();
}

const ck_api_row ck_resource_rows[] = {
    {"cuStreamCreate", .exit = create_stream},
    {"cuStreamCreateWithPriority", .exit = create_stream},
    {"cuGreenCtxStreamCreate", .exit = create_stream},
    {"cuStreamDestroy_v2", CK_STREAM_AT(cuStreamDestroy_v2, hStream)},
    {"cuGreenCtxCreate", .exit = create_green},
    {"cuCtxFromGreenCtx", .exit = convert_green},
    {"cuGreenCtxDestroy", .exit = destroy_green},
    {"cuDevicePrimaryCtxRetain", .enter = before_context},
    {"cuCtxCreate_v2", .enter = before_context},
    {"cuCtxCreate_v3", .enter = before_context},
    {"cuCtxCreate_v4", .enter = before_context},
    {"cuCtxEnablePeerAccess", .enter = allow_peers},
    {0},
};
