// The caching allocators of PyTorch and CuPy. Each cuts allocations of CUDA's into blocks, of which
// the first is at the start.
#ifndef CK_SOURCES_FRAMEWORKS_CACHES_H
#define CK_SOURCES_FRAMEWORKS_CACHES_H

#include "checker/engine/bytes.h"
#include "checker/ledger/ledger.h"

// `row` is the note for when that allocator can't be followed.
void ck_cache_add_block(ck_row row, ck_range block);

// Before any work on a GPU.
void ck_caches_see_work(void);

// From now on, their allocations are whole buffers again.
void ck_caches_give_up(void);

// The same, as the program is ending, and with no note.
void ck_caches_end(void);

// Notes the pools that were not seen into.
void ck_caches_finish(void);

#endif
