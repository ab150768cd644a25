// The blocks that a program's own allocator makes of CUDA's.
#ifndef CK_SOURCES_FRAMEWORKS_POOLS_H
#define CK_SOURCES_FRAMEWORKS_POOLS_H

#include "checker/engine/bytes.h"

// From now on, only its blocks may be used. One that is not in a GPU's own memory is left whole.
void ck_pool_begin(ck_range pool);
void ck_pool_reset(int64_t start);
void ck_pool_end(int64_t start);

// A new block is unset, and a resized one is not.
void ck_pool_add_block(ck_range block);
void ck_pool_resize_block(ck_range block);
void ck_pool_remove_block(int64_t start);

// Of any kind.
void ck_pool_name_block(int64_t start, const char *name);

#endif
