// Which host memory is mapped to a device, for any OpenMP runtime.
#ifndef CK_SOURCES_OPENMP_MAPPINGS_H
#define CK_SOURCES_OPENMP_MAPPINGS_H

#include "checker/engine/bytes.h"
#include "checker/engine/memory.h"
#include "checker/ledger/ledger.h"

typedef struct {
    ck_range host;
    int64_t device_start;
    bool owns_block;           // not so for a global variable, or after omp_target_associate_ptr
    bool is_global;            // a `declare target` variable
    bool is_paired;            // the analyses follow its two copies
    CK_LIST(int64_t) attached; // device addresses that pointers in it were set to

    int references;      // as far as they were seen
    int regions;         // that are running, and have one of those
    uint64_t counted_by; // the operation that last changed them
    uint64_t creator;    // a timeline
    bool is_shared;      // by constructs that needn't be ordered, each with its own reference
    bool is_deferred;    // a `nowait` construct made it, to outlast itself
    bool is_replaceable; // a region would have uploaded it, had it been absent
} ck_mapping;

// The device, or -1 if its number is too high.
int ck_device_if_followed(int device);

// It replaces any that it overlaps.
ck_mapping *ck_mapping_add(int device, ck_range host, int64_t device_start);
void ck_mapping_remove(int device, ck_mapping *mapping);

// NULL where there is none. Valid while the lock is held.
ck_mapping *ck_mapping_at(int device, int64_t host);
ck_mapping *ck_mapping_within(int device, int64_t host, int64_t bytes);
ck_mapping *ck_mapping_on_any_device(int64_t host);

// The device's copy of the part of a mapping that starts at `host`.
ck_span ck_mapped_span(const ck_mapping *mapping, int64_t host, int64_t bytes);

#endif
