// Which host memory each mapping's storage is a copy of. A record outlives its mapping, as the
// host's copy does. That of a mirror, which is paired with a buffer of CUDA's, doesn't.
#ifndef CK_ANALYSES_MAPPINGS_H
#define CK_ANALYSES_MAPPINGS_H

#include "checker/events/event.h"

// What the program last did that might have made a stale copy fresh. It chooses the repair.
typedef enum {
    CK_NO_COPY,
    CK_PART_COPIED,
    CK_COPY_SKIPPED,
} ck_attempt;

typedef struct {
    ck_range host;
    ck_allocation allocation;
    bool is_mapped;
    bool is_mirrored;
    ck_attempt upload;
    ck_attempt download;
} ck_mapped_array;

// It replaces any that has a byte of either copy.
ck_mapped_array *ck_mapped_add(const ck_allocation *allocation);
void ck_mapped_end(ck_range device);
void ck_mapped_remove(ck_range host);

// The lowest with a byte in the range, or NULL. The first finds only those that are mapped.
ck_mapped_array *ck_mapped_on_device(ck_range range);
ck_mapped_array *ck_mapped_on_host(ck_range range);

// Its flag among CK_PAIRED, or 0 for a mapping. `array` may be NULL.
static inline int ck_pairing_of(const ck_mapped_array *array) {
    return array != NULL ? array->allocation.flags & CK_PAIRED : 0;
}

// What to add to a host address.
static inline int64_t ck_mapped_offset(const ck_mapped_array *array) {
    return array->allocation.range.start - array->host.start;
}

#endif
