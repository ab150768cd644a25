#include "checker/sources/frameworks/pools.h"

#include "checker/engine/ranges.h"
#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/call.h"
#include "checker/sources/frameworks/entry.h"

#include <stdio.h>
#include <stdlib.h>

static ck_ranges pools;

static void add(ck_range range, int64_t margin, int flags) {
    const ck_block *outer = ck_cuda_block_at(range.start);
    if (outer == NULL) {
        return;
    }
    ck_operation operation = {{"a pool"}, CK_FROM_PROGRAM};
    const ck_block block = {range, CK_OF_POOL, outer->context, outer->device, .margin = margin};
    ck_block_add(block, ck_site_of(&operation), flags | CK_IN_POOL, NULL);
}

// What its allocation has besides must stay in sight.
static void keep_the_rest(ck_range pool, ck_range whole) {
    add((ck_range){whole.start, pool.start}, 0, 0);
    add((ck_range){pool.end, whole.end}, 0, 0);
}

void ck_pool_begin(ck_range pool) {
    if (!ck_framework_enters()) {
        return;
    }
    const ck_block *outer = ck_block_at(pool.start);
    if (outer != NULL && (outer->kind == CK_ON_DEVICE || outer->kind == CK_OF_POOL) &&
        !outer->is_private && pool.start < pool.end && pool.end <= outer->range.end) {
        const ck_range whole = outer->range;
        ck_blocks_remove_of_pool(whole);
        keep_the_rest(pool, whole);
        ck_ranges_add(&pools, pool, sizeof pool);
    }
    ck_unlock();
}

void ck_pool_reset(int64_t start) {
    if (ck_framework_enters()) {
        const ck_range *pool = ck_ranges_at(&pools, start);
        ck_blocks_remove_of_pool(pool != NULL ? *pool : (ck_range){0});
        ck_unlock();
    }
}

void ck_pool_end(int64_t start) {
    if (!ck_framework_enters()) {
        return;
    }
    ck_range *pool = ck_ranges_at(&pools, start);
    if (pool != NULL) {
        ck_blocks_remove_of_pool(*pool);
        add(*pool, 0, 0);
        ck_ranges_remove(&pools, pool);
    }
    ck_unlock();
}

// The free memory that follows a block is its margin.
static void add_with_margin(ck_range block, int flags) {
    if (!ck_framework_enters()) {
        return;
    }
    const ck_range *pool = ck_ranges_at(&pools, block.start);
    if (pool != NULL && block.end <= pool->end) {
        const ck_range after = {block.end, ck_least(pool->end, block.end + CK_LARGEST_MARGIN)};
        const int64_t next = ck_first_inner_byte(after);
        add(block, next - block.end, flags | CK_WHOLE);
    }
    ck_unlock();
}

void ck_pool_add_block(ck_range block) {
    add_with_margin(block, CK_UNSET);
}

void ck_pool_resize_block(ck_range block) {
    add_with_margin(block, 0);
}

void ck_pool_remove_block(int64_t start) {
    if (ck_framework_enters()) {
        const bool is_pooled = ck_ranges_at(&pools, start) != NULL;
        ck_blocks_remove_of_pool((ck_range){start, start + is_pooled});
        ck_unlock();
    }
}

void ck_pool_name_block(int64_t start, const char *name) {
    if (!ck_framework_enters()) {
        return;
    }
    ck_block *block = ck_block_at(start);
    if (block != NULL && block->range.start == start) {
        ck_event event = {CK_NAME, .allocation = {block->range}};
        snprintf(block->name, sizeof block->name, "%.*s", (int)strcspn(name, "\t\n"), name);
        memcpy(event.allocation.name, block->name, sizeof block->name);
        ck_emit(&event);
    }
    ck_unlock();
}

static const struct {
    const char *module;
    const char *off_switch; // a variable, or NULL
    const char *off_value;
    ck_row row;
} unseen_pools[] = {
    {"*/libc10_cuda.so", "PYTORCH_NO_CUDA_MEMORY_CACHING", "1", CK_ROW_POOL_OF_PYTORCH},
    {"*/cupy/cuda/memory.*", NULL, NULL, CK_ROW_POOL_OF_CUPY},
    {"*/xla_cuda_plugin.so", "XLA_PYTHON_CLIENT_ALLOCATOR", "platform", CK_ROW_POOL_OF_JAX},
};

void ck_pools_finish(void) {
    const ck_modules all = ck_modules_now();
    for (size_t k = 0; k < sizeof unseen_pools / sizeof *unseen_pools; k++) {
        const char *value = unseen_pools[k].off_switch ? getenv(unseen_pools[k].off_switch) : NULL;
        const bool is_off = value != NULL && strcmp(value, unseen_pools[k].off_value) == 0;
        for (int i = 0; !is_off && i < all.count; i++) {
            if (ck_name_matches(unseen_pools[k].module, all.items[i].path)) {
                ck_give_up(unseen_pools[k].row);
            }
        }
    }
}
