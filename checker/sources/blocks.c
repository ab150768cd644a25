#include "checker/sources/blocks.h"

#include "checker/engine/ranges.h"
#include "checker/process/queue.h"
#include "checker/sources/operation.h"

#include <stdio.h>
#include <string.h>

static ck_ranges of_cuda;
static ck_ranges inner; // OpenMP's, and those of pools
static ck_range all_so_far = {INT64_MAX, 0};

static ck_ranges *ranges_for(const ck_block *block) {
    return block->kind >= CK_OF_OPENMP ? &inner : &of_cuda;
}

ck_event ck_block_enter(ck_block block, int site, int flags, const char *name) {
    block.site = site;
    snprintf(block.name, sizeof block.name, "%s", name != NULL ? name : "");
    *(ck_block *)ck_ranges_add(ranges_for(&block), block.range, sizeof block) = block;
    all_so_far.start = ck_least(all_so_far.start, block.range.start);
    all_so_far.end = ck_greatest(all_so_far.end, block.range.end);

    flags |= block.kind == CK_PINNED ? CK_ON_HOST : 0;
    ck_event event = {CK_ALLOCATE,
                      .allocation = {block.range, site, flags, block.is_paired ? block.host : 0,
                                     block.margin, block.alias_of}};
    memcpy(event.allocation.name, block.name, sizeof block.name);
    return event;
}

// Another thread may be given a mapping's storage before its construct has told of its end.
static void remove_ending_in(ck_range rest) {
    for (ck_block *old = NULL; (old = ck_ranges_first_in(&inner, rest)) != NULL;) {
        rest.start = old->range.end;
        if (old->is_ending) {
            ck_block_remove(old, 0);
        }
    }
}

void ck_block_add(ck_block block, int site, int flags, const char *name) {
    if (block.range.start >= block.range.end) {
        return;
    }
    if (!block.is_private) {
        remove_ending_in(block.range);
    }
    const ck_event event = ck_block_enter(block, site, flags, name);
    if (!block.is_private) {
        ck_emit(&event);
    }
}

void ck_blocks_remove_of_pool(ck_range rest) {
    for (ck_block *block = NULL; (block = ck_ranges_first_in(&inner, rest)) != NULL;) {
        rest.start = block->range.end;
        if (block->kind == CK_OF_POOL) {
            ck_emit(&(ck_event){CK_FREE, .allocation = {block->range, .flags = CK_IN_POOL}});
            ck_ranges_remove(&inner, block);
        }
    }
}

int64_t ck_first_inner_byte(ck_range range) {
    const ck_block *block = ck_ranges_first_in(&inner, range);
    return block != NULL ? ck_greatest(block->range.start, range.start) : range.end;
}

void ck_block_remove(ck_block *block, int site) {
    const int freed_by = site ?: block->freed_by;
    if (block->kind == CK_ON_DEVICE) {
        ck_blocks_remove_of_pool(block->range);
    }
    ck_emit(&(ck_event){CK_FREE, .allocation = {block->range, site, .freed_by = freed_by}});
    ck_ranges_remove(ranges_for(block), block);
}

void ck_block_remove_in_construct(ck_block *block) {
    if (ck_ranges_first_in(&inner, block->range) != NULL) {
        ck_ranges_remove(&of_cuda, block);
    } else {
        ck_block_remove(block, 0);
    }
}

void ck_block_set_ending(int64_t address, bool is_ending) {
    ck_block *block = ck_ranges_at(&inner, address);
    if (block != NULL && block->is_ending != is_ending) {
        block->is_ending = is_ending;
        ck_emit(&(ck_event){CK_ENDING, .ending = {address, is_ending}});
    }
}

bool ck_block_is_live_in(ck_range storage) {
    const ck_block *block = ck_ranges_first_in(&inner, storage);
    return block != NULL && !block->is_ending;
}

void ck_blocks_remove_of_context(void *context) {
    ck_range rest = all_so_far;
    for (ck_block *block = NULL; (block = ck_ranges_first_in(&of_cuda, rest)) != NULL;) {
        rest.start = block->range.end;
        if (block->context == context && !block->is_pooled) {
            ck_block_remove(block, 0);
        }
    }
}

ck_range ck_blocks_hull(void) {
    return all_so_far;
}

ck_block *ck_cuda_block_at(int64_t address) {
    return ck_ranges_at(&of_cuda, address);
}

ck_block *ck_first_cuda_block_in(ck_range range) {
    return ck_ranges_first_in(&of_cuda, range);
}

ck_block *ck_block_at(int64_t address) {
    if (address < all_so_far.start || address >= all_so_far.end) {
        return NULL;
    }
    ck_block *block = ck_ranges_at(&inner, address);
    return block != NULL ? block : ck_cuda_block_at(address);
}
