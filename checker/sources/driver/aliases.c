// The driver maps only whole allocations, and a handle keeps its value while it has a mapping.
#include "checker/sources/driver/aliases.h"

#include "checker/engine/index.h"
#include "checker/engine/ranges.h"
#include "checker/ledger/ledger.h"

typedef struct {
    uint64_t handle;
    bool is_on_host;
    CK_LIST(int64_t) blocks; // the starts of its mappings; the others are aliases of the first
} memory_record;

typedef struct {
    ck_range range;
    memory_record *memory;
    int site;
} mapping;

static ck_index memories;
static ck_ranges mappings;

static memory_record *memory_of(CUmemGenericAllocationHandle handle) {
    return ck_index_get(&memories, handle, sizeof(memory_record));
}

static void create(ck_api_call *call) {
    const cuMemCreate_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        memory_record *memory = memory_of(*given->handle);
        memory->is_on_host = given->prop->location.type != CU_MEM_LOCATION_TYPE_DEVICE;
        memory->blocks.count = 0;
    }
}

// The driver reports the block only once it is given access.
static void map(ck_api_call *call) {
    const cuMemMap_params *given = call->parameters;
    if (call->status == CUDA_SUCCESS) {
        const ck_range range = {(int64_t)given->ptr, (int64_t)(given->ptr + given->size)};
        ((mapping *)ck_ranges_add(&mappings, range, sizeof(mapping)))->memory =
            memory_of(given->handle);
    }
}

static void unmap(ck_api_call *call) {
    const cuMemUnmap_params *given = call->parameters;
    const ck_range range = {(int64_t)given->ptr, (int64_t)(given->ptr + given->size)};
    mapping *gone = NULL;
    while (call->status == CUDA_SUCCESS && (gone = ck_ranges_first_in(&mappings, range)) != NULL) {
        ck_ranges_remove(&mappings, gone);
    }
}

// A store to a multicast address lands in the memory of several GPUs.
static void bind_multicast(ck_api_call *call) {
    if (call->status == CUDA_SUCCESS && ck_author_of(call->operation) == CK_FROM_PROGRAM) {
        ck_give_up(CK_ROW_MULTICAST);
    }
}

void ck_alias_describe(ck_block *block, int site) {
    mapping *mapped = ck_ranges_at(&mappings, block->range.start);
    if (mapped == NULL || block->is_private) {
        return;
    }
    memory_record *memory = mapped->memory;
    mapped->site = site;
    // Unlike pinned memory, it may be out of the host's reach.
    block->kind = memory->is_on_host ? CK_MANAGED : block->kind;
    for (int i = 0; i < memory->blocks.count; i++) {
        if (memory->blocks.items[i] == block->range.start) {
            block->alias_of = i > 0 ? memory->blocks.items[0] : 0;
            return; // another GPU has been given access
        }
    }
    block->alias_of = memory->blocks.count > 0 ? memory->blocks.items[0] : 0;
    CK_APPEND(memory->blocks, block->range.start);
}

static void tell_again(const memory_record *memory) {
    for (int i = 0; i < memory->blocks.count; i++) {
        const ck_block *known = ck_cuda_block_at(memory->blocks.items[i]);
        const mapping *mapped = ck_ranges_at(&mappings, memory->blocks.items[i]);
        if (known != NULL && mapped != NULL) {
            ck_block block = *known;
            block.alias_of = i > 0 ? memory->blocks.items[0] : 0;
            ck_block_add(block, mapped->site, 0, NULL);
        }
    }
}

void ck_alias_remove(ck_range range) {
    const mapping *mapped = ck_ranges_at(&mappings, range.start);
    memory_record *memory = mapped != NULL ? mapped->memory : NULL;
    for (int i = 0; memory != NULL && i < memory->blocks.count; i++) {
        if (memory->blocks.items[i] == range.start) {
            memory->blocks.items[i] = memory->blocks.items[--memory->blocks.count];
            if (i == 0) {
                tell_again(memory);
            }
            return;
        }
    }
}

const ck_api_row ck_alias_rows[] = {
    {"cuMemCreate", .exit = create},
    {"cuMemMap", .exit = map},
    {"cuMemUnmap", .exit = unmap},
    {"cuMulticastBindMem", .exit = bind_multicast},
    {"cuMulticastBindAddr", .exit = bind_multicast},
    {0},
};
