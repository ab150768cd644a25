#include "checker/sources/driver/resources.h"

#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/contents.h"
#include "checker/sources/cuda/arguments.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/footprint/observer.h"
#include "checker/sources/footprint/patches.h"
#include "checker/sources/footprint/variables.h"
#include "checker/sources/host/host.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"

#include <string.h>

enum {
    LEAST_MARGIN = 1 << 12,
    LARGEST_MARGIN = 1 << 18,
    LARGEST_WITH_MARGIN = 1 << 30, // a program may be asking for all that is free
    MOST_MARGINS = 1 << 26,        // in bytes; then they are all the least, up to twice this
};

static int64_t margins;

static int64_t take_margin(size_t bytes) {
    const int64_t most = margins < MOST_MARGINS ? LARGEST_MARGIN : LEAST_MARGIN;
    const bool has_one = bytes > 0 && bytes <= LARGEST_WITH_MARGIN && margins < 2L * MOST_MARGINS;
    return has_one ? ck_greatest(ck_least((int64_t)bytes, most) & -LEAST_MARGIN, LEAST_MARGIN) : 0;
}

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
    const ck_range range = range_of(data);
    const int64_t margin =
        is_plain && ck_range_size(range) == call->padded_bytes ? call->margin : 0;
    const ck_block block = {
        .range = {range.start, range.end - margin},
        .margin = margin,
        .kind = on_host ? CK_PINNED : off_host,
        .context = data->context,
        .device = is_plain ? data->device : -1,
        .is_private = !is_asked_for || is_librarys(operation),
    };
    margins += margin;
    int flags = is_plain ? CK_UNSET | CK_WHOLE : 0;
    if (!block.is_private && operation->author == CK_FROM_LLVM) {
        flags = CK_RECYCLED;
    } else if (!block.is_private && operation->author == CK_FROM_RUNTIME &&
               ck_runtime_copy_flags != 0) {
        flags |= CK_RECYCLED;
    }
    if (on_host && !block.is_private && !starts_with(call->name, "cuMemHostRegister")) {
        ck_extent_add((ck_extent){block.range, CK_PINNED_HEAP, ck_pages_around(block.range)});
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
        margins -= block->margin;
        if (ck_runtime_copy_flags != 0) {
            ck_block_remove_in_construct(block);
        } else {
            ck_block_remove(block, 0);
        }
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

// Their pages go with the context.
static void forget_all_pinned(void) {
    ck_range rest = CK_EVERYWHERE;
    for (ck_extent *extent = NULL; (extent = ck_extent_first_in(rest)) != NULL;) {
        rest.start = extent->range.end;
        if (extent->kind == CK_PINNED_HEAP) {
            ck_host_forget(extent->range);
            ck_extent_remove(extent);
        }
    }
}

static void end_context(void *context) {
    ck_observer_close(context);
    ck_patches_close(context);
    ck_context_end(context);
    forget_all_pinned();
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
        if (ck_gpu_reaches_host_memory()) {
            ck_pages_give_up(); // its copies would be stopped too
        }
    }
    if (call->new_block != 0) {
        ck_contents_prepare(call->new_block);
    }
}

// The driver goes by the parameters that it has shown. If it didn't, the size that it reports would
// tell, and the block would have no margin.
static void add_margin(ck_api_call *call) {
    cuMemAlloc_v2_params *given = (cuMemAlloc_v2_params *)call->parameters;
    call->margin = ck_options.order_only ? 0 : take_margin(given->bytesize);
    given->bytesize += call->margin;
    call->padded_bytes = (int64_t)given->bytesize;
}

// The driver pins the pages, which fails where they are protected.
static void lend_for_pinning(ck_api_call *call) {
    const cuMemHostRegister_v2_params *given = call->parameters;
    const int64_t start = (int64_t)given->p;
    ck_exempt_for_call((ck_range){start, start + (int64_t)given->bytesize}, true, true, 0);
}

static void forget_pinned(ck_api_call *call) {
    const cuMemFreeHost_params *given = call->parameters;
    ck_extent *extent = ck_extent_at((int64_t)given->p);
    if (extent != NULL && extent->kind == CK_PINNED_HEAP) {
        ck_host_forget(extent->range);
        ck_extent_remove(extent);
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
    {"cuMemAlloc_v2", .enter = add_margin},
    {"cuMemHostRegister_v2", .enter = lend_for_pinning},
    {"cuMemFreeHost", .enter = forget_pinned},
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
