// The memory that devices can reach, as it is now. The analyses hear of it later, in order.
#ifndef CK_SOURCES_BLOCKS_H
#define CK_SOURCES_BLOCKS_H

#include "checker/events/event.h"

typedef enum {
    CK_ON_DEVICE,
    CK_PINNED,
    CK_MANAGED,
    CK_OF_OPENMP, // a mapping's storage, or from omp_target_alloc; it may lie in one of CUDA's
    CK_OF_POOL,   // the program's own allocator has made it, within one of CUDA's
} ck_block_kind;

typedef struct {
    ck_range range;
    ck_block_kind kind;
    void *context;       // CUDA's
    int device;          // by OpenMP's numbers for its own; -1 where any GPU may reach it
    int64_t host;        // the start of the item that it is mapped to
    bool is_paired;      // with that item, for the analyses
    int64_t mirror;      // the start of the host array that it was last paired with otherwise
    int64_t margin;      // the bytes after it that belong to nothing
    int64_t alias_of;    // as in ck_allocation
    bool is_private;     // a library's own, which the analyses are not told of
    bool is_variable;    // a module's, which kernels reach without being given it
    bool is_pooled;      // allocated in a stream
    int cut_by;          // into blocks, by the caching allocator with that row of the ledger; or 0
    bool is_ending;      // its mapping is, so the storage may be another construct's already
    bool holds_pointers; // and so differs from run to run
    uint64_t first_use;  // by an operation with that number, in the search for NaN
    int site;            // that made it
    int freed_by;        // where the analyses hear of no access for that
    char name[sizeof((ck_allocation){0}.name)];
    uint64_t last_walk; // through pointers, that came to it
} ck_block;

// `name` may be NULL. The second leaves it to the caller to tell the analyses.
void ck_block_add(ck_block block, int site, int flags, const char *name);
ck_event ck_block_enter(ck_block block, int site, int flags, const char *name);

void ck_block_remove(ck_block *block, int site);

// A construct tells of its last accesses to a mapping, and of the mapping's end, after the runtime
// has freed the storage. Until then the analyses must keep what they know of it.
void ck_block_remove_in_construct(ck_block *block);

void ck_block_set_ending(int64_t address, bool is_ending);

// Whether a block of OpenMP's lies there, and is not ending.
bool ck_block_is_live_in(ck_range storage);

void ck_blocks_remove_of_context(void *context);
void ck_blocks_remove_of_pool(ck_range rest);

// The first byte there of a block of OpenMP's or of a pool. Or else the range's end.
int64_t ck_first_inner_byte(ck_range range);

// All blocks that there have been lie within it.
ck_range ck_blocks_hull(void);

// NULL where there is none. The first prefers OpenMP's and a pool's. Valid while the lock is held.
ck_block *ck_block_at(int64_t address);
ck_block *ck_cuda_block_at(int64_t address);
ck_block *ck_first_cuda_block_in(ck_range range);

#endif
