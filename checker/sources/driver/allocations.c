#include "checker/sources/driver/allocations.h"

#include "checker/sources/contents/contents.h"
#include "checker/sources/driver/aliases.h"
#include "checker/sources/driver/margins.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/mirrors.h"
#include "checker/sources/pages/extents.h"
#include "checker/sources/pages/pages.h"

#include <string.h>

bool ck_is_librarys(ck_operation *operation) {
    const ck_author author = ck_author_of(operation);
    return author == CK_FROM_LIBRARY || author == CK_FROM_ROW;
}

static bool is_call(const ck_api_call *call, const char *start) {
    return strncmp(call->name, start, strlen(start)) == 0;
}

static ck_block block_of(const Sanitizer_ResourceMemoryData *data, bool on_host) {
    const ck_block_kind unmanaged = on_host ? CK_PINNED : CK_ON_DEVICE;
    return (ck_block){
        .range = {(int64_t)data->address, (int64_t)(data->address + data->size)},
        .kind = data->flags & SANITIZER_MEMORY_FLAG_MANAGED ? CK_MANAGED : unmanaged,
        .context = data->context,
        .device = -1,
    };
}

// The host's own writes to its memory are not all seen, so only a device's starts as unset.
static int flags_of_allocated(const ck_block *block) {
    return CK_WHOLE | (block->kind == CK_ON_DEVICE ? CK_UNSET : 0);
}

static void watch_pinned(const ck_block *block) {
    if (block->kind == CK_PINNED && !block->is_private) {
        ck_extent_add((ck_extent){block->range, CK_PINNED_HEAP, ck_pages_around(block->range)});
    }
}

static void forget_pinned(ck_extent *extent) {
    if (extent != NULL && extent->kind == CK_PINNED_HEAP) {
        ck_host_forget(extent->range);
        ck_extent_remove(extent);
    }
}

// The driver also allocates for itself, within other calls.
static void allocate(ck_api_call *call, ck_block block, int device) {
    ck_operation *operation = call->operation;
    const bool is_allocated = is_call(call, "cuMemAlloc") || is_call(call, "cuMemHostAlloc");
    const bool is_asked_for = is_call(call, "cuMem") || is_call(call, "cuIpc");
    block.is_private = !is_asked_for || ck_is_librarys(operation);
    block.device = is_allocated && block.kind == CK_ON_DEVICE ? device : -1;
    const int site = block.is_private ? 0 : ck_site_of(operation);
    ck_margin_split(&block, NULL);
    ck_alias_describe(&block, site);

    int flags = is_allocated ? flags_of_allocated(&block) : 0;
    if (!block.is_private && operation->author == CK_FROM_LLVM) {
        flags = CK_RECYCLED;
    } else if (!block.is_private && operation->author == CK_FROM_RUNTIME &&
               ck_runtime_copy_flags != 0) {
        flags |= CK_RECYCLED;
    }
    if (is_allocated) {
        watch_pinned(&block);
    }
    ck_block_add(block, site, flags, NULL);
    if (!block.is_private && (flags & CK_UNSET)) {
        call->new_block = block.range.start;
    }
}

static void allocate_in_order(ck_block block, void *pool, ck_access access) {
    block.is_pooled = true;
    ck_margin_split(&block, pool);
    watch_pinned(&block);
    ck_block_add(block, access.site, flags_of_allocated(&block), NULL);
    access.mode = CK_WRITE;
    access.flags |= CK_ALLOCATES;
    if (!block.is_private) {
        ck_emit_access(access, ck_span_of_range(block.range));
    }
}

void ck_pool_allocate(ck_range range, ck_access access, bool is_private) {
    const ck_block block = {range, CK_ON_DEVICE, .device = -1, .is_private = is_private};
    allocate_in_order(block, NULL, access);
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
    ck_margin_release(block);
    ck_mirror_end_with(block);
    ck_block_remove(block, access.site);
    forget_pinned(ck_extent_at(address));
}

// The driver keeps a plain block until its users are done, though it doesn't promise to make the
// caller wait. A block from a pool goes at once.
static void release(ck_api_call *call, int64_t address) {
    ck_block *block = ck_cuda_block_at(address);
    if (block == NULL) {
        return;
    }
    const ck_range range = block->range;
    if (block->is_pooled && is_call(call, "cuMemFree")) {
        ck_access access = ck_access_by(call->operation, ck_task_now().timeline, CK_WRITE, 0);
        access.actor = CK_BY_HOST;
        ck_pool_free(range.start, access);
        return;
    }
    block->freed_by = block->is_private ? 0 : ck_site_of(call->operation);
    ck_margin_release(block);
    ck_mirror_end_with(block);
    if (ck_runtime_copy_flags != 0) {
        ck_block_remove_in_construct(block);
    } else {
        ck_block_remove(block, 0);
    }
    ck_alias_remove(range);
}

static ck_access access_in_stream(ck_api_call *call, const Sanitizer_ResourceMemoryData *data) {
    ck_stream *stream = call->stream ?: ck_api_stream(call, data->context, data->stream);
    return ck_stream_access(call->operation, stream);
}

void ck_allocation_see(ck_api_call *call, Sanitizer_CallbackId id,
                       const Sanitizer_ResourceMemoryData *data) {
    if (id == SANITIZER_CBID_RESOURCE_MEMORY_ALLOC_ASYNC) {
        ck_block block = block_of(data, data->flags & SANITIZER_MEMORY_FLAG_HOST_MAPPED);
        block.is_private = ck_is_librarys(call->operation);
        allocate_in_order(block, data->memoryPool, access_in_stream(call, data));
    } else if (id == SANITIZER_CBID_RESOURCE_MEMORY_FREE_ASYNC) {
        ck_pool_free((int64_t)data->address, access_in_stream(call, data));
    } else if (data->flags & SANITIZER_MEMORY_FLAG_PEER) {
        return; // another GPU's view of a known block
    } else if (id == SANITIZER_CBID_RESOURCE_DEVICE_MEMORY_ALLOC ||
               id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC) {
        const bool on_host = id == SANITIZER_CBID_RESOURCE_HOST_MEMORY_ALLOC;
        allocate(call, block_of(data, on_host), data->device);
    } else {
        release(call, (int64_t)data->address);
    }
}

void ck_allocations_finish(ck_api_call *call) {
    ck_margins_finish();
    if (call->status == CUDA_SUCCESS && call->new_block != 0) {
        ck_contents_prepare(call->new_block);
    }
}

void ck_allocations_end_with(void *context) {
    ck_range rest = CK_EVERYWHERE;
    for (ck_extent *extent = NULL; (extent = ck_extent_first_in(rest)) != NULL;) {
        rest.start = extent->range.end;
        forget_pinned(extent);
    }
    ck_blocks_remove_of_context(context);
}

// The driver pins the pages, which fails where they are protected.
static void exempt_for_pinning(ck_api_call *call) {
    const cuMemHostRegister_v2_params *given = call->parameters;
    const int64_t start = (int64_t)given->p;
    ck_exempt_for_call((ck_range){start, start + (int64_t)given->bytesize}, true, true, 0);
}

static void free_on_host(ck_api_call *call) {
    forget_pinned(ck_extent_at((int64_t)((const cuMemFreeHost_params *)call->parameters)->p));
}

static void expose_blocks_in(ck_range rest) {
    while ((rest.start = ck_first_inner_byte(rest)) < rest.end) {
        ck_emit_escape(rest.start, true);
        rest.start = ck_block_at(rest.start)->range.end;
    }
}

static void export_block(ck_api_call *call) {
    const cuIpcGetMemHandle_params *given = call->parameters;
    const ck_block *block = ck_cuda_block_at((int64_t)given->dptr);
    if (call->status == CUDA_SUCCESS && block != NULL) {
        ck_margin_export(block, given->pHandle);
        ck_emit_escape((int64_t)given->dptr, true);
        expose_blocks_in(block->range);
    }
}

static void import_block(ck_api_call *call) {
    ck_margin_import(&((const cuIpcOpenMemHandle_v2_params *)call->parameters)->handle);
}

// These have the address for their second parameter. Another process or device may write there.
static void expose_second(ck_api_call *call) {
    ck_emit_escape(((const int64_t *)call->parameters)[1], true);
}

// The probe doesn't see what a kernel does through a tensor map.
static void expose_tensor(ck_api_call *call) {
    const struct {
        CUtensorMap *map;
        CUtensorMapDataType type;
        cuuint32_t rank;
        void *address;
    } *given = call->parameters;
    ck_emit_escape((int64_t)given->address, true);
}

const ck_api_row ck_allocation_rows[] = {
    {"cuMemHostRegister_v2", .enter = exempt_for_pinning},
    {"cuMemFreeHost", .enter = free_on_host},
    {"cuMemFreeAsync", CK_STREAM_AT(cuMemFreeAsync, hStream), .queues_work = true},
    {"cuIpcGetMemHandle", .exit = export_block},
    {"cuIpcOpenMemHandle", .enter = import_block},
    {"cuIpcOpenMemHandle_v2", .enter = import_block},
    {"cuMemPoolExportPointer", .enter = expose_second},
    {"cuMemGetHandleForAddressRange", .enter = expose_second},
    {"cuTensorMapReplaceAddress", .enter = expose_second},
    {"cuTensorMapEncodeTiled", .enter = expose_tensor},
    {"cuTensorMapEncodeIm2col", .enter = expose_tensor},
    {"cuTensorMapEncodeIm2colWide", .enter = expose_tensor},
    {0},
};
