#include "checker/sources/driver/margins.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"
#include "checker/process/settings.h"
#include "checker/sources/cuda/own_work.h"
#include "offload/random.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

enum {
    LEAST_PITCH = 512 // on every GPU so far
};

// The driver counts a pool's use with the margins, and the program must be told it without.
typedef struct {
    uint64_t key;
    bool is_exact; // it has a limit, or other processes see it, so its blocks get no margins
    int64_t used;
    int64_t margins;
    int64_t most_used;
    int64_t most_with_margins;
} pool_record;

typedef struct {
    uint64_t start;
    pool_record *pool;
} pooled_block;

// A graph allocates at the same address each time.
typedef struct {
    uint64_t start;
    int64_t bytes; // with the margin
    int64_t margin;
} graph_allocation;

// What this thread's call was made to ask for, in bytes or in rows. `total` is 0 for another
// process's block, whose size is not known yet.
static _Thread_local struct {
    int64_t total;
    int64_t added;
    bool in_rows;
    bool is_refused; // it can have no margin
} padding;

static int64_t all_margins;
static ck_index pools;
static void *current_pool; // as the program last set it, for any device
static ck_index pooled_blocks;
static ck_index graph_allocations;

// A program may be asking for all that is free.
static bool has_room_for(ck_api_call *call, size_t bytes) {
    return bytes < CK_LARGE_ALLOCATION ||
           ck_cuda_free_bytes(call->context) - CK_LARGE_ALLOCATION > (int64_t)bytes;
}

static int64_t margin_for(ck_api_call *call, size_t bytes, bool on_device) {
    if (ck_options.order_only || bytes == 0 || bytes > INT64_MAX / 2) {
        return 0;
    }
    if (all_margins >= CK_ALL_MARGINS) {
        ck_give_up(CK_ROW_ALL_MARGINS);
        return 0;
    }
    if (on_device && !has_room_for(call, bytes)) {
        padding.is_refused = true;
        return 0;
    }
    const int64_t most = all_margins < CK_WIDE_MARGINS ? CK_LARGEST_MARGIN : CK_LEAST_MARGIN;
    return ck_greatest(ck_least((int64_t)bytes, most) & -CK_LEAST_MARGIN, CK_LEAST_MARGIN);
}

// The driver goes by the parameters that it has shown. If it didn't, the size that it reports would
// tell, and the block would have no margin.
static void pad(size_t *count, int64_t added) {
    if (added > 0) {
        *count += added;
        padding.total = (int64_t)*count;
        padding.added = added;
    }
}

// All of these calls have the size for their second parameter.
static size_t *size_in(const ck_api_call *call) {
    return &((cuMemAlloc_v2_params *)call->parameters)->bytesize;
}

static void pad_on_device(ck_api_call *call) {
    pad(size_in(call), margin_for(call, *size_in(call), true));
}

static void pad_on_host(ck_api_call *call) {
    pad(size_in(call), margin_for(call, *size_in(call), false));
}

static void pad_with_rows(ck_api_call *call) {
    cuMemAllocPitch_v2_params *given = (cuMemAllocPitch_v2_params *)call->parameters;
    const size_t row = given->WidthInBytes > LEAST_PITCH ? given->WidthInBytes : LEAST_PITCH;
    size_t bytes = 0;
    if (given->WidthInBytes > 0 && !__builtin_mul_overflow(row, given->Height, &bytes)) {
        padding.in_rows = true;
        pad(&given->Height, (int64_t)((margin_for(call, bytes, true) + row - 1) / row));
    }
}

static pool_record *pool_of(void *handle) {
    return ck_index_get(&pools, (uintptr_t)handle, sizeof(pool_record));
}

static void pad_in_pool(ck_api_call *call, void *pool) {
    if (pool_of(pool)->is_exact) {
        padding.is_refused = true;
    } else {
        pad_on_device(call);
    }
}

static void pad_in_named_pool(ck_api_call *call) {
    pad_in_pool(call, ((const cuMemAllocFromPoolAsync_params *)call->parameters)->pool);
}

static void pad_in_current_pool(ck_api_call *call) {
    pad_in_pool(call, current_pool);
}

static void set_current_pool(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        current_pool = ((const cuDeviceSetMemPool_params *)call->parameters)->pool;
    }
}

static void note_captured(ck_api_call *call) {
    if (call->is_capturing && call->status == CUDA_SUCCESS && padding.added > 0) {
        const uint64_t start = *((const cuMemAllocAsync_params *)call->parameters)->dptr;
        *(graph_allocation *)ck_index_get(&graph_allocations, start, sizeof(graph_allocation)) =
            (graph_allocation){start, padding.total, padding.added};
    }
}

static int64_t margin_in_graph(uint64_t start, int64_t bytes) {
    const graph_allocation *known = ck_index_find(&graph_allocations, start);
    return known != NULL && known->bytes == bytes ? known->margin : 0;
}

static int64_t margin_of(ck_range range) {
    const int64_t bytes = ck_range_size(range);
    if (padding.added == 0) {
        return margin_in_graph(range.start, bytes);
    }
    if (padding.in_rows) {
        return bytes % padding.total == 0 ? bytes / padding.total * padding.added : 0;
    }
    const bool is_padded = padding.total == 0 ? bytes > padding.added : bytes == padding.total;
    return is_padded ? padding.added : 0;
}

void ck_margin_split(ck_block *block, void *pool) {
    if (padding.is_refused && !block->is_private) {
        ck_give_up(CK_ROW_NO_MARGIN);
    }
    block->margin = margin_of(block->range);
    block->range.end -= block->margin;
    all_margins += block->margin;
    if (pool != NULL) {
        pool_record *record = pool_of(pool);
        record->used += ck_range_size(block->range);
        record->margins += block->margin;
        record->most_used = ck_greatest(record->most_used, record->used);
        record->most_with_margins =
            ck_greatest(record->most_with_margins, record->used + record->margins);
        ((pooled_block *)ck_index_get(&pooled_blocks, block->range.start, sizeof(pooled_block)))
            ->pool = record;
    }
}

void ck_margin_release(const ck_block *block) {
    all_margins -= block->margin;
    const pooled_block *pooled = ck_index_find(&pooled_blocks, block->range.start);
    if (pooled != NULL) {
        pooled->pool->used -= ck_range_size(block->range);
        pooled->pool->margins -= block->margin;
        ck_index_remove(&pooled_blocks, block->range.start);
    }
}

void ck_margins_finish(void) {
    padding = (__typeof__(padding)){0};
}

// The processes of a run share the folder of logs. A link there needs no file descriptor.
static void name_link(char path[PATH_MAX], const CUipcMemHandle *handle) {
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof handle->reserved; i++) {
        key = sd_random_bits(key, (unsigned char)handle->reserved[i]);
    }
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 ".margin", ck_options.folder, key);
}

void ck_margin_export(const ck_block *block, const CUipcMemHandle *handle) {
    char path[PATH_MAX];
    char margin[32];
    name_link(path, handle);
    snprintf(margin, sizeof margin, "%" PRId64, block->margin);
    (void)!symlink(margin, path); // it is there already if the block was exported before
}

void ck_margin_import(const CUipcMemHandle *handle) {
    char path[PATH_MAX];
    char margin[32] = "";
    name_link(path, handle);
    if (readlink(path, margin, sizeof margin - 1) > 0) {
        padding.added = strtol(margin, NULL, 10);
    }
}

static void correct_size(size_t *size, CUdeviceptr address) {
    const ck_block *block = ck_cuda_block_at((int64_t)address);
    if (size != NULL && block != NULL &&
        (int64_t)*size == ck_range_size(block->range) + block->margin) {
        *size -= block->margin;
    }
}

static void correct_range(ck_api_call *call) {
    const cuMemGetAddressRange_v2_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        correct_size(given->psize, given->dptr);
    }
}

static void correct_attribute(ck_api_call *call) {
    const cuPointerGetAttribute_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS && given->attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE) {
        correct_size(given->data, given->ptr);
    }
}

static void correct_attributes(ck_api_call *call) {
    const cuPointerGetAttributes_params *given = call->parameters;
    for (unsigned i = 0; call->status == CUDA_SUCCESS && i < given->numAttributes; i++) {
        if (given->attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE) {
            correct_size(given->data[i], given->ptr);
        }
    }
}

static void correct_node(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS) {
        CUDA_MEM_ALLOC_NODE_PARAMS *node =
            ((const cuGraphMemAllocNodeGetParams_params *)call->parameters)->params_out;
        node->bytesize -= margin_in_graph(node->dptr, (int64_t)node->bytesize);
    }
}

static void create_pool(ck_api_call *call) {
    const cuMemPoolCreate_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        const bool is_exact = given->poolProps->maxSize != 0 || given->poolProps->handleTypes != 0;
        *pool_of(*given->pool) = (pool_record){(uintptr_t)*given->pool, is_exact};
    }
}

static void correct_pool_use(ck_api_call *call) {
    const cuMemPoolGetAttribute_params *given = call->parameters;
    const bool is_highest = given->attr == CU_MEMPOOL_ATTR_USED_MEM_HIGH;
    if (call->status == CUDA_SUCCESS &&
        (is_highest || given->attr == CU_MEMPOOL_ATTR_USED_MEM_CURRENT)) {
        const pool_record *pool = pool_of(given->pool);
        int64_t *bytes = given->value;
        *bytes -= is_highest ? pool->most_with_margins - pool->most_used : pool->margins;
        *bytes = ck_greatest(*bytes, 0);
    }
}

static void reset_pool_use(ck_api_call *call) {
    const cuMemPoolSetAttribute_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS && given->attr == CU_MEMPOOL_ATTR_USED_MEM_HIGH) {
        pool_record *pool = pool_of(given->pool);
        pool->most_used = pool->used;
        pool->most_with_margins = pool->used + pool->margins;
    }
}

#define IN_STREAM(routine, handler)                                                                \
    {#routine, handler, note_captured, CK_STREAM_AT(routine, hStream), .queues_work = true}

const ck_api_row ck_margin_rows[] = {
    {"cuMemAlloc_v2", .enter = pad_on_device},
    {"cuMemAllocPitch_v2", .enter = pad_with_rows},
    {"cuMemAllocManaged", .enter = pad_on_host},
    {"cuMemAllocHost_v2", .enter = pad_on_host},
    {"cuMemHostAlloc", .enter = pad_on_host},
    IN_STREAM(cuMemAllocAsync, pad_in_current_pool),
    IN_STREAM(cuMemAllocFromPoolAsync, pad_in_named_pool),
    {"cuMemGetAddressRange_v2", .exit = correct_range},
    {"cuPointerGetAttribute", .exit = correct_attribute},
    {"cuPointerGetAttributes", .exit = correct_attributes},
    {"cuGraphMemAllocNodeGetParams", .exit = correct_node},
    {"cuMemPoolCreate", .exit = create_pool},
    {"cuDeviceSetMemPool", .exit = set_current_pool},
    {"cuMemPoolGetAttribute", .exit = correct_pool_use},
    {"cuMemPoolSetAttribute", .exit = reset_pool_use},
    {0},
};
