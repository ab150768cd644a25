#include "checker/sources/driver/resources.h"

#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents.h"
#include "checker/sources/driver/arguments.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/variables.h"

#include <string.h>

static bool is_librarys(ck_operation *operation) {
    const ck_author author = ck_author_of(operation);
    return author == CK_FROM_LIBRARY || author == CK_FROM_ROW;
}

static ck_range range_of(const Sanitizer_ResourceMemoryData *data) {
    return (ck_range){(int64_t)data->address, (int64_t)(data->address + data->size)};
}

static bool starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

// The driver also allocates for itself, within other calls.
static void allocate(ck_api_call *call, const Sanitizer_ResourceMemoryData *data, bool on_host) {
    ck_operation *operation = call->operation;
    const bool is_managed = data->flags & SANITIZER_MEMORY_FLAG_MANAGED;
    const bool is_asked_for = starts_with(call->name, "cuMem") || starts_with(call->name, "cuIpc");
    const bool is_plain = starts_with(call->name, "cuMemAlloc") && !on_host && !is_managed;
    if (data->flags & SANITIZER_MEMORY_FLAG_PEER) {
        return; // another GPU's view of a known block
    }
    const ck_block_kind off_host = is_managed ? CK_MANAGED : CK_ON_DEVICE;
    const ck_block block = {
        .range = range_of(data),
        .kind = on_host ? CK_PINNED : off_host,
        .context = data->context,
        .device = is_plain ? data->device : -1,
        .is_private = !is_asked_for || is_librarys(operation),
    };
    int flags = is_plain ? CK_UNSET | CK_WHOLE : 0;
    if (!block.is_private && operation->author == CK_FROM_LLVM) {
        flags = CK_RECYCLED;
    }
    ck_block_add(block, block.is_private ? 0 : ck_site_of(operation), flags, NULL);
    if (!block.is_private && (flags & CK_UNSET)) {
        call->new_block = block.range.start;
    }
}

void ck_pool_allocate(ck_range range, ck_access access, bool is_private) {
    const ck_block block = {range, CK_ON_DEVICE, .device = -1, .is_private = is_private,
                            .is_pooled = true};
    ck_block_add(block, access.site, CK_UNSET | CK_WHOLE, NULL);
    access.mode = CK_WRITE;
    access.flags |= CK_ALLOCATES;
    if (!is_private) {
        ck_emit_access(access, ck_span_of_range(range));
    }
}

void ck_pool_free(int64_t address, ck_access access) {
    ck_block *block = ck_cuda_block_at(address);
    if (block == NULL) {
        return;
    }
    access.mode = CK_WRITE;
    access.flags |= CK_FREES;
    if (!block->is_private) {
        ck_emit_access(access, ck_span_of_range(block->range));
    }
    ck_block_remove(block, access.site);
}

// The driver keeps a plain block until its users are done, though it doesn't promise to make the
// caller wait. A block from a pool goes at once.
static void release(ck_api_call *call, const Sanitizer_ResourceMemoryData *data) {
    ck_block *block = ck_cuda_block_at((int64_t)data->address);
    if (block != NULL && block->is_pooled && starts_with(call->name, "cuMemFree")) {
        ck_access access = ck_access_by(call->operation, ck_task_now().timeline, CK_WRITE, 0);
        access.actor = CK_BY_HOST;
        ck_pool_free(block->range.start, access);
    } else if (block != NULL && (data->flags & SANITIZER_MEMORY_FLAG_PEER) == 0) {
        ck_block_remove(block, 0);
    }
}

static void see_memory(ck_api_call *call, Sanitizer_CallbackId id,
                       const Sanitizer_ResourceMemoryData *data) {
    const bool in_stream = id == SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC ||
                           id == SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC;
    if (in_stream) {
        ck_stream *stream = call->stream ?: ck_api_stream(call, data->context, data->stream);
        const ck_access access = ck_stream_access(call->operation, stream);
        if (id == SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC) {
            ck_pool_allocate(range_of(data), access, is_librarys(call->operation));
        } else {
            ck_pool_free((int64_t)data->address, access);
        }
    } else if (id == SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC ||
               id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC) {
        allocate(call, data, id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC);
    } else {
        release(call, data);
    }
}

static void see_module(ck_api_call *call, const Sanitizer_ResourceModuleData *data) {
    const bool is_own = !is_librarys(call->operation);
    if (is_own && !ck_options.order_only && call->is_announced) {
        ck_variables_note(data, ck_site_of(call->operation));
    }
    if (!ck_options.order_only && (is_own || ck_options.observe_libraries)) {
        ck_patches_apply(data);
    }
}

static void end_context(void *context) {
    ck_observer_close(context);
    ck_patches_close(context);
    ck_context_end(context);
    ck_blocks_remove_of_context(context);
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
        ck_stream_end(ck_api_stream(call, stream->context, stream->stream));
    } else if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
        see_module(call, data);
    } else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
        void *module = ((const Sanitizer_ResourceModuleData *)data)->module;
        ck_arguments_forget_functions();
        ck_patches_forget(module);
        ck_variables_forget(module);
    } else if (id >= SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC &&
               id <= SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC) {
        see_memory(call, id, data);
    }
}

void ck_resources_finish(ck_api_call *call) {
    ck_variables_locate();
    if (call->status != CUDA_SUCCESS) {
        return;
    }
    if (call->new_stream != NULL) {
        ck_stream_learn_flags(call->new_stream);
    }
    if (call->new_context != NULL && !ck_options.order_only) {
        ck_observer_open(call->new_context);
    }
    if (call->new_block != 0) {
        ck_contents_prepare(call->new_block);
    }
}

static void allow_peers(ck_api_call *call) {
    call->context->has_peers = true;
}

static void expose_to_processes(ck_api_call *call) {
    const cuIpcGetMemHandle_params *given = call->parameters;
    ck_emit_escape((int64_t)given->dptr, true);
}

// The probe doesn't see what a kernel does through a tensor map.
static void expose_everything(ck_api_call *call) {
    (void)call;
    ck_emit_escape(0, false);
}

// Modules may be loaded while the context is being made.
static void before_context(ck_api_call *call) {
    (void)call;
    ck_patches_choose();
}

#define IN_STREAM(routine) {#routine, CK_STREAM_AT(routine, hStream), .queues_work = true}

const ck_api_row ck_resource_rows[] = {
    IN_STREAM(cuMemAllocAsync),
    IN_STREAM(cuMemAllocFromPoolAsync),
    IN_STREAM(cuMemFreeAsync),
    {"cuDevicePrimaryCtxRetain", .enter = before_context},
    {"cuCtxCreate_v2", .enter = before_context},
    {"cuCtxCreate_v3", .enter = before_context},
    {"cuCtxCreate_v4", .enter = before_context},
    {"cuCtxEnablePeerAccess", .enter = allow_peers},
    {"cuIpcGetMemHandle", .enter = expose_to_processes},
    {"cuTensorMapEncodeTiled", .enter = expose_everything},
    {"cuTensorMapEncodeIm2col", .enter = expose_everything},
    {0},
};
