#include "checker/sources/driver/copies.h"

#include "checker/interpose/modules.h"
#include "checker/process/queue.h"
#include "checker/process/settings.h"
#include "checker/process/totals.h"
#include "checker/sources/blocks.h"
#include "checker/sources/contents/inspection.h"
#include "checker/sources/cuda/own_work.h"
#include "checker/sources/host/array.h"
#include "checker/sources/host/copies.h"
#include "checker/sources/host/guards.h"
#include "checker/sources/host/host.h"
#include "checker/sources/host/host_reads.h"
#include "checker/sources/host/mirrors.h"
#include "checker/sources/host/staging.h"
#include "checker/sources/host/traffic.h"
#include "checker/sources/pages/pages.h"
#include "checker/sources/pointers.h"
#include "offload/timer.h"

#include <string.h>

static ck_span rows_of(uint64_t start, uint64_t width, uint64_t rows, uint64_t pitch) {
    return ck_span_repeat(ck_span_of((int64_t)start, (int64_t)width), (int64_t)rows,
                          (int64_t)pitch);
}

ck_copy ck_copy_of(const Sanitizer_MemcpyData *data) {
    const Sanitizer_MemcpyDirection way = data->direction;
    const bool on_host = way == SANITIZER_MEMCPY_DIRECTION_HOST_TO_HOST;
    return (ck_copy){
        .target = rows_of(data->dstAddress, data->width, data->height, data->dstPitch),
        .source = rows_of(data->srcAddress, data->width, data->height, data->srcPitch),
        .to_host = on_host || way == SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_HOST,
        .from_host = on_host || way == SANITIZER_MEMCPY_DIRECTION_HOST_TO_DEVICE,
        .is_whole = data->depth <= 1,
    };
}

ck_copy ck_copy_of_memset(const Sanitizer_MemsetData *data) {
    const ck_block *block = ck_cuda_block_at((int64_t)data->address);
    return (ck_copy){
        .target = rows_of(data->address, data->width * data->elementSize,
                          data->height > 0 ? data->height : 1, data->pitch),
        .to_host = block != NULL && block->kind == CK_PINNED,
        .is_whole = true,
    };
}

static bool is_pageable(const ck_span *span, bool on_host) {
    return on_host && ck_cuda_block_at(span->start) == NULL;
}

// The driver is done with pageable memory when the call returns.
static void emit_side(ck_access access, ck_author author, const ck_span *span, bool on_host) {
    const ck_block *block = ck_block_at(span->start);
    const bool is_programs = block != NULL && !block->is_private;
    if (!is_pageable(span, on_host) && (is_programs || author == CK_FROM_PROGRAM)) {
        ck_emit_access(access, *span);
    }
}

// The GPU's own writes to pinned memory pass any protection.
static void see_pinned_side(ck_access access, const ck_span *span, bool is_blocking) {
    const ck_block *block = ck_cuda_block_at(span->start);
    const ck_piece piece = {*span};
    if (block == NULL || block->kind != CK_PINNED || block->is_private || span->width == 0) {
        return;
    }
    access.bytes = (ck_bytes){&piece, 1};
    if (access.mode == CK_WRITE && !(access.flags & CK_TRANSFER)) {
        ck_copies_may_change(ck_range_of_span(span));
    }
    if (!is_blocking && access.actor == CK_BY_STREAM) {
        ck_guard(&access);
    }
}

static void see_pageable_side(const ck_api_call *call, const ck_span *span, ck_mode mode) {
    ck_operation *operation = call->operation;
    const bool is_transfer = (ck_runtime_copy_flags & CK_TRANSFER) || call->mirrored.end != 0;
    const ck_author author = ck_author_of(operation);
    if (author == CK_FROM_PROGRAM && span->width > 0) {
        const ck_piece piece = {*span};
        ck_access access = ck_access_by(operation, ck_task_now().timeline, mode, 0);
        access.actor = CK_BY_HOST;
        access.bytes = (ck_bytes){&piece, 1};
        ck_host_access(&access);
    }
    if (ck_pages_matter(ck_range_of_span(span))) {
        ck_exempt_for_call(ck_range_of_span(span), mode == CK_WRITE, is_transfer,
                           ck_site_of(operation));
    }
}

// A guard must not stop the checker's own look at it.
void ck_copy_see_upload(const ck_copy *copy) {
    const ck_range source = ck_range_of_span(&copy->source);
    const ck_block *block = ck_cuda_block_at(source.start);
    if (copy->source.dimensions > 0 || copy->target.width == 0 ||
        (block != NULL && block->kind != CK_PINNED)) {
        return;
    }
    ck_exemption *exemption =
        ck_pages_matter(source) ? ck_exemption_begin(source, CK_NEEDS_READING, 0) : NULL;
    const int64_t target = ck_block_at(copy->target.start) != NULL ? copy->target.start : 0;
    ck_pointers_see_upload(ck_address(source.start), ck_range_size(source), target);
    if (exemption != NULL) {
        ck_exemption_end(exemption);
    }
}

void ck_copy_emit(const ck_copy *copy, ck_access access, ck_author author) {
    // The end of a map copies its data back whether the program wants that or not.
    const bool is_openmp = author >= CK_FROM_LLVM;
    const bool is_within = author == CK_FROM_PROGRAM && !copy->to_host && !copy->from_host;
    const bool has_both_sides = copy->is_whole && copy->source.width > 0 && copy->target.width > 0;
    const int flags = access.flags | (is_openmp ? ck_runtime_copy_flags : CK_SIZED) |
                      (is_within && has_both_sides ? CK_COPIED : 0);
    access.mode = CK_READ;
    access.flags = flags | (is_openmp ? 0 : CK_DELIBERATE);
    emit_side(access, author, &copy->source, copy->from_host);
    see_pinned_side(access, &copy->source, copy->is_blocking);
    access.mode = CK_WRITE;
    access.flags = flags & ~CK_DELIBERATE;
    emit_side(access, author, &copy->target, copy->to_host);
    see_pinned_side(access, &copy->target, copy->is_blocking);
    if (copy->from_host && !copy->to_host && !is_openmp) {
        ck_copy_see_upload(copy);
    }
    if (!copy->is_whole) {
        ck_emit_escape(copy->source.start, false);
        ck_emit_escape(copy->target.start, false);
    }
}

// From "API synchronization behavior" in the runtime's manual. A plain upload from pageable memory
// waits for the stream, but may return before its own data has landed. A copy to pageable memory
// is only said to perhaps block, but it always does.
static bool blocks(const ck_copy *copy, bool asynchronous, bool is_openmp) {
    if (asynchronous) {
        return is_pageable(&copy->target, copy->to_host) || (copy->to_host && copy->from_host);
    }
    const bool from_pinned = copy->from_host && !is_pageable(&copy->source, true);
    return copy->to_host || from_pinned || is_openmp;
}

// Its source may be an old copy of a mapped array. What is known of that is judged before the copy
// changes it. Comparing takes calls of the driver, and so comes afterwards.
static ck_access read_of_upload(ck_operation *operation, const ck_piece *source) {
    ck_access read = ck_access_by(operation, ck_task_now().timeline, CK_READ, CK_DELIBERATE);
    read.bytes = (ck_bytes){source, 1};
    return read;
}

// Where it goes to that array's own copy on the device, it acts as an update.
static void see_own_upload(ck_api_call *call, const ck_copy *copy) {
    const ck_block *block = ck_block_at(copy->target.start);
    if (block == NULL || block->host == 0 ||
        block->host - block->range.start != copy->source.start - copy->target.start) {
        return;
    }
    call->uploads = false;
    const ck_piece target = {copy->target};
    if (copy->target.dimensions == 0 && copy->source.dimensions == 0) {
        ck_emit(&(ck_event){CK_UPLOAD, .access = {.flags = CK_AFRESH, .bytes = {&target, 1}}});
    }
}

// Its site is 0 unless it is in one piece, between the host and a device.
static ck_transfer transfer_of(ck_operation *operation, const ck_copy *copy) {
    const ck_span *host = copy->to_host ? &copy->target : &copy->source;
    const ck_span *device = copy->to_host ? &copy->source : &copy->target;
    if (copy->to_host == copy->from_host || host->width == 0 || device->width == 0 ||
        host->dimensions > 0 || device->dimensions > 0) {
        return (ck_transfer){0};
    }
    return (ck_transfer){ck_site_of(operation), ck_range_of_span(host), device->start,
                         copy->from_host};
}

// A download makes a mirror's sides alike before it reads, and an upload after it has written.
static void begin_programs_copy(ck_api_call *call, const ck_copy *copy) {
    const ck_transfer transfer = transfer_of(call->operation, copy);
    if (transfer.site != 0) {
        ck_transfer_begin(transfer);
    }
    if (transfer.site != 0 && ck_mirror_see_copy(transfer)) {
        call->mirrored = transfer.host;
        if (copy->to_host) {
            ck_emit_for_range(CK_DOWNLOAD, ck_range_of_span(&copy->source), 0);
        }
        return;
    }
    call->uploads =
        copy->from_host && !copy->to_host && copy->source.width > 0 && ck_copies_are_followed();
    if (call->uploads) {
        const ck_piece source = {copy->source};
        ck_emit(&(ck_event){CK_HOST_READ, .access = read_of_upload(call->operation, &source)});
    }
}

static void submit(ck_api_call *call, ck_stream *stream, const ck_copy *copy, bool asynchronous) {
    ck_operation *operation = call->operation;
    const ck_author author = ck_author_of(operation);
    const bool is_borrowed = ck_stream_is_borrowed(operation, stream);
    const bool is_blocking = blocks(copy, asynchronous, ck_is_openmp(operation)) && !is_borrowed;
    if (!is_blocking && !asynchronous && copy->from_host && !is_borrowed) {
        ck_api_wait(call, (ck_wait){.stream = stream});
    }
    if (author == CK_FROM_PROGRAM) {
        begin_programs_copy(call, copy);
    }
    if (author == CK_FROM_ROW || operation->is_mpi) {
        ck_stream_queue_for(operation, stream);
        operation->uses_workspace |= copy->target.start >= operation->workspace.start &&
                                     copy->target.start < operation->workspace.end;
    } else {
        ck_access access = ck_stream_access(operation, stream);
        access.flags |= operation->is_deliberate ? CK_DELIBERATE : 0;
        ck_count(CK_COPIES);
        ck_copy emitted = *copy;
        emitted.is_blocking = is_blocking;
        ck_copy_emit(&emitted, access, author);
    }
    if (call->uploads) {
        see_own_upload(call, copy);
    } else if (call->mirrored.end != 0 && copy->from_host) {
        ck_emit_for_range(CK_UPLOAD, ck_range_of_span(&copy->target), 0);
    }
    if (is_pageable(&copy->source, copy->from_host)) {
        see_pageable_side(call, &copy->source, CK_READ);
    }
    if (is_pageable(&copy->target, copy->to_host)) {
        see_pageable_side(call, &copy->target, CK_WRITE);
    }
    if (is_blocking) {
        ck_api_wait(call, (ck_wait){.stream = stream});
    }
    if (author == CK_FROM_PROGRAM || (author == CK_FROM_LIBRARY && !operation->is_mpi)) {
        call->stream = stream;
        call->written = copy->target;
        call->read = copy->source;
    }
}

void ck_copy_see(ck_api_call *call, const Sanitizer_MemcpyData *data) {
    if (call->row->exit != NULL) {
        return;
    }
    // A plain copy between two GPUs is ordered with the work on both, which is not modelled.
    const bool joins_contexts = !data->isAsync && data->srcContext != NULL &&
                                data->dstContext != NULL && data->srcContext != data->dstContext;
    const ck_copy copy = ck_copy_of(data);
    if (joins_contexts) {
        ck_emit_about(CK_DOUBT, 0);
    }
    submit(call, ck_api_stream(call, data->apiContext, data->apiStream), &copy, data->isAsync);
    if (joins_contexts) {
        ck_emit_about(CK_DOUBT, 0);
    }
}

void ck_memset_see(ck_api_call *call, const Sanitizer_MemsetData *data) {
    ck_copy copy = ck_copy_of_memset(data);
    submit(call, ck_api_stream(call, data->context, data->stream), &copy, data->isAsync);
}

// The driver reports no copy that involves an array, and no distance between planes. So copies that
// may have either are read from their parameters, once they are known to have succeeded.
static void submit_described(ck_api_call *call, const ck_copy *copy) {
    if (call->status == CUDA_SUCCESS && !call->is_capturing) {
        ck_stream *stream = call->stream ?: ck_api_stream(call, call->context->handle, NULL);
        submit(call, stream, copy, call->stream != NULL);
    }
}

typedef struct {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    size_t x;
    size_t y;
    size_t z;
    size_t pitch;
    size_t height;
} side;

static ck_span span_of(side at, const size_t extent[3], bool *on_host) {
    const uint64_t base = at.type == CU_MEMORYTYPE_HOST ? (uintptr_t)at.host : at.device;
    const ck_block *block = ck_cuda_block_at((int64_t)base);
    const bool is_host_memory = block == NULL || block->kind == CK_PINNED;
    *on_host =
        at.type == CU_MEMORYTYPE_HOST || (at.type == CU_MEMORYTYPE_UNIFIED && is_host_memory);
    if (at.type == CU_MEMORYTYPE_ARRAY) {
        return (ck_span){0};
    }
    const uint64_t start = base + (at.z * at.height + at.y) * at.pitch + at.x;
    return ck_span_repeat(rows_of(start, extent[0], extent[1], at.pitch), (int64_t)extent[2],
                          (int64_t)(at.pitch * at.height));
}

static void submit_box(ck_api_call *call, side target, side source, const size_t extent[3]) {
    ck_copy copy = {.is_whole = true};
    copy.target = span_of(target, extent, &copy.to_host);
    copy.source = span_of(source, extent, &copy.from_host);
    submit_described(call, &copy);
}

#define PLANE_SIDE(given, of)                                                                      \
    .type = (given)->of##MemoryType, .host = (given)->of##Host, .device = (given)->of##Device,     \
    .x = (given)->of##XInBytes, .y = (given)->of##Y, .pitch = (given)->of##Pitch
#define BOX_SIDE(given, of)                                                                        \
    PLANE_SIDE(given, of), .z = (given)->of##Z, .height = (given)->of##Height

static void copy_plane(ck_api_call *call) {
    const CUDA_MEMCPY2D *given = *(void *const *)call->parameters;
    if (given != NULL) {
        submit_box(call, (side){PLANE_SIDE(given, dst)}, (side){PLANE_SIDE(given, src)},
                   (size_t[]){given->WidthInBytes, given->Height, 1});
    }
}

// CUDA_MEMCPY3D_PEER has these members in the same places.
static void copy_box(ck_api_call *call) {
    const CUDA_MEMCPY3D *given = *(void *const *)call->parameters;
    if (given != NULL) {
        submit_box(call, (side){BOX_SIDE(given, dst)}, (side){BOX_SIDE(given, src)},
                   (size_t[]){given->WidthInBytes, given->Height, given->Depth});
    }
}

static void copy_array_to_host(ck_api_call *call) {
    const cuMemcpyAtoH_v2_params *given = call->parameters;
    const ck_span target = ck_span_of((int64_t)given->dstHost, (int64_t)given->ByteCount);
    submit_described(call, &(ck_copy){target, .to_host = true, .is_whole = true});
}

static void copy_array_to_device(ck_api_call *call) {
    const cuMemcpyAtoD_v2_params *given = call->parameters;
    const ck_span target = ck_span_of((int64_t)given->dstDevice, (int64_t)given->ByteCount);
    submit_described(call, &(ck_copy){target, .is_whole = true});
}

static void copy_host_to_array(ck_api_call *call) {
    const cuMemcpyHtoA_v2_params *given = call->parameters;
    const ck_span source = ck_span_of((int64_t)given->srcHost, (int64_t)given->ByteCount);
    submit_described(call, &(ck_copy){.source = source, .from_host = true, .is_whole = true});
}

static void copy_device_to_array(ck_api_call *call) {
    const cuMemcpyDtoA_v2_params *given = call->parameters;
    const ck_span source = ck_span_of((int64_t)given->srcDevice, (int64_t)given->ByteCount);
    submit_described(call, &(ck_copy){.source = source, .is_whole = true});
}

// The driver is done with pageable memory when the call returns.
static void stage(ck_api_call *call, void **host, size_t bytes, bool uploads) {
    const ck_range range = {(int64_t)*host, (int64_t)*host + (int64_t)bytes};
    call->staged = ck_staging_is_due() ? ck_staging_begin(range, uploads) : NULL;
    if (call->staged != NULL) {
        call->staged_for = uploads ? (ck_range){0} : range;
        *host = call->staged;
    }
}

// The parameters of the blocking calls start in the same way.
static void stage_upload(ck_api_call *call) {
    cuMemcpyHtoDAsync_v2_params *given = (void *)call->parameters;
    stage(call, (void **)&given->srcHost, given->ByteCount, true);
}

static void stage_download(ck_api_call *call) {
    cuMemcpyDtoHAsync_v2_params *given = (void *)call->parameters;
    stage(call, &given->dstHost, given->ByteCount, false);
}

// What was queued before is no part of a copy's time.
void ck_copy_prepare(ck_api_call *call) {
    if (ck_options.transfers && !call->is_capturing && strstr(call->name, "Memcpy") != NULL &&
        ck_author_of(call->operation) == CK_FROM_PROGRAM) {
        ck_stream_drain(call->stream ?: ck_api_stream(call, call->context->handle, NULL));
    }
    call->start = ck_options.transfers ? sd_seconds() : 0;
}

void ck_copy_finish(ck_api_call *call) {
    ck_staging_end(call->staged, call->status == CUDA_SUCCESS ? call->staged_for : (ck_range){0});
    if (ck_options.transfers && call->written.width > 0) {
        ck_stream_drain(call->stream);
        ck_transfers_add_time(ck_site_of(call->operation), sd_seconds() - call->start);
        ck_transfer_end();
    }
    if (call->mirrored.end != 0) {
        ck_call_ends_exemptions();
        ck_copies_are_alike(call->mirrored);
    }
    if (call->written.width == 0 || call->status != CUDA_SUCCESS) {
        return;
    }
    if (call->uploads) {
        const ck_piece source = {call->read};
        const ck_access read = read_of_upload(call->operation, &source);
        ck_reads_see_call(&read);
    }
    if (ck_inspects()) {
        const ck_operands copy = {CK_IS_COPY, ck_site_of(call->operation), call->stream};
        ck_inspect_copy(copy, call->written, call->read);
    }
}

#define QUEUED(routine, handler)                                                                   \
    {#routine, .exit = (handler), CK_STREAM_AT(routine, hStream), .queues_work = true}

const ck_api_row ck_copy_rows[] = {
    QUEUED(cuMemcpyAsync, NULL),
    QUEUED(cuMemcpyPeerAsync, NULL),
    {"cuMemcpyHtoDAsync_v2", stage_upload, CK_STREAM_AT(cuMemcpyHtoDAsync_v2, hStream),
     .queues_work = true},
    {"cuMemcpyDtoHAsync_v2", stage_download, CK_STREAM_AT(cuMemcpyDtoHAsync_v2, hStream),
     .queues_work = true},
    {"cuMemcpyHtoD_v2", stage_upload},
    {"cuMemcpyDtoH_v2", stage_download},
    QUEUED(cuMemcpyDtoDAsync_v2, NULL),
    QUEUED(cuMemcpyAtoHAsync_v2, copy_array_to_host),
    QUEUED(cuMemcpyHtoAAsync_v2, copy_host_to_array),
    QUEUED(cuMemcpy2DAsync_v2, copy_plane),
    QUEUED(cuMemcpy3DAsync_v2, copy_box),
    QUEUED(cuMemcpy3DPeerAsync, copy_box),
    QUEUED(cuMemsetD8Async, NULL),
    QUEUED(cuMemsetD16Async, NULL),
    QUEUED(cuMemsetD32Async, NULL),
    QUEUED(cuMemsetD2D8Async, NULL),
    QUEUED(cuMemsetD2D16Async, NULL),
    QUEUED(cuMemsetD2D32Async, NULL),
    {"cuMemcpyAtoH_v2", .exit = copy_array_to_host},
    {"cuMemcpyAtoD_v2", .exit = copy_array_to_device},
    {"cuMemcpyHtoA_v2", .exit = copy_host_to_array},
    {"cuMemcpyDtoA_v2", .exit = copy_device_to_array},
    {"cuMemcpy2D_v2", .exit = copy_plane},
    {"cuMemcpy2DUnaligned_v2", .exit = copy_plane},
    {"cuMemcpy3D_v2", .exit = copy_box},
    {"cuMemcpy3DPeer", .exit = copy_box},
    {0},
};
