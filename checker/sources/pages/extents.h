// The host memory whose bounds and lifetime are known, and whose pages may therefore be protected.
#ifndef CK_SOURCES_PAGES_EXTENTS_H
#define CK_SOURCES_PAGES_EXTENTS_H

#include "checker/engine/bytes.h"

typedef enum {
    CK_HEAP,
    CK_PINNED_HEAP,
    CK_STORAGE, // of LLVM's host device
} ck_extent_kind;

typedef struct {
    ck_range range; // as the program asked for it
    ck_extent_kind kind;
    ck_range pages;  // that may be protected for it
    bool is_crowded; // it has none, as there were too many small allocations
} ck_extent;

void ck_extent_add(ck_extent extent);
void ck_extent_remove(ck_extent *extent);

// NULL where there is none. The second also looks in the margins of storage.
ck_extent *ck_extent_at(int64_t address);
ck_extent *ck_storage_around(int64_t address);
ck_extent *ck_extent_first_in(ck_range range);

// The program has set the protection there itself.
void ck_extents_ban(ck_range range);
void ck_extents_end_bans(ck_range freed);
bool ck_is_banned(ck_range range);

// The program's allocator is not followed, or not for all of its memory.
void ck_extents_lack_heap(void);

// Whether an allocation of that size, which is under CK_LARGE_ARRAY, has been wanted for watching.
// It needs no lock.
bool ck_size_was_wanted(int64_t bytes);

// The pages around `range` that may be protected. In a module's own data, whose neighbours are
// unknown, those are only the ones inside it.
ck_range ck_watchable_around(ck_range range);

// Those that hold nothing else.
ck_range ck_watchable_alone(ck_range range);

#endif
