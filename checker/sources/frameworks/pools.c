#include "checker/sources/frameworks/pools.h"

#include "checker/engine/ranges.h"
#include "checker/ledger/ledger.h"
#include "checker/process/queue.h"
#include "checker/sources/blocks.h"
#include "checker/sources/operation.h"

#include <stdio.h>
#include <string.h>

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
    const ck_block *outer = ck_block_at(pool.start);
    if (outer != NULL && (outer->kind == CK_ON_DEVICE || outer->kind == CK_OF_POOL) &&
        !outer->is_private && pool.start < pool.end && pool.end <= outer->range.end) {
        const ck_range whole = outer->range;
        ck_blocks_remove_of_pool(whole);
        keep_the_rest(pool, whole);
        ck_ranges_add(&pools, pool, sizeof pool);
        ck_give_up(CK_ROW_UNSET_IN_POOL);
    }
}

void ck_pool_reset(int64_t start) {
    const ck_range *pool = ck_ranges_at(&pools, start);
    ck_blocks_remove_of_pool(pool != NULL ? *pool : (ck_range){0});
}

void ck_pool_end(int64_t start) {
    ck_range *pool = ck_ranges_at(&pools, start);
    if (pool != NULL) {
        ck_blocks_remove_of_pool(*pool);
        add(*pool, 0, 0);
        ck_ranges_remove(&pools, pool);
    }
}

// The free memory that follows a block is its margin.
static void add_with_margin(ck_range block, int flags) {
    const ck_range *pool = ck_ranges_at(&pools, block.start);
    if (pool != NULL && block.end <= pool->end) {
        const ck_range after = {block.end, ck_least(pool->end, block.end + CK_LARGEST_MARGIN)};
        const int64_t next = ck_first_inner_byte(after);
        add(block, next - block.end, flags | CK_WHOLE);
    }
}

void ck_pool_add_block(ck_range block) {
    add_with_margin(block, CK_UNSET);
}

void ck_pool_resize_block(ck_range block) {
    add_with_margin(block, 0);
}

void ck_pool_remove_block(int64_t start) {
    const bool is_pooled = ck_ranges_at(&pools, start) != NULL;
    ck_blocks_remove_of_pool((ck_range){start, start + is_pooled});
}

void ck_pool_name_block(int64_t start, const char *name) {
    ck_block *block = ck_block_at(start);
    if (block != NULL && block->range.start == start) {
        ck_event event = {CK_NAME, .allocation = {block->range}};
        snprintf(block->name, sizeof block->name, "%.*s", (int)strcspn(name, "\t\n"), name);
        memcpy(event.allocation.name, block->name, sizeof block->name);
        ck_emit(&event);
    }
}
