// The program's memory, as the events have told of it.
#ifndef CK_ANALYSES_BUFFERS_H
#define CK_ANALYSES_BUFFERS_H

#include "checker/engine/byte_set.h"
#include "checker/events/event.h"

typedef struct {
    ck_range written;      // holds all that may have been written
    uint64_t escapes_seen; // of all buffers, when this one was allocated
    bool is_exposed;       // something unseen may write it at any time

    // As those, for the analyses that know what observed kernels do.
    uint64_t unseen_writes_at_start;
    bool is_shared_outside;
    uint64_t reachable_since; // the count of unobserved kernels then, or 0

    // The input of a C2R transform, until something writes to it.
    ck_span destroyed;
    int destroyed_by;
    uint64_t escapes_at_destruction;

    // A devInfo that tells of a failure, until something may have read it.
    int64_t failed_info;
    int failed_by;
} ck_history;

typedef struct {
    ck_allocation allocation;
    ck_history history;
    ck_byte_set unset;
    bool is_ending;
} ck_buffer;

// It replaces any that it overlaps.
ck_buffer *ck_buffer_add(const ck_allocation *allocation);
void ck_buffer_remove(int64_t address);

// NULL where there is none.
ck_buffer *ck_buffer_at(int64_t address);
ck_buffer *ck_buffer_first_in(ck_range range);

// Of any in whose margin a byte of `range` lies.
const ck_allocation *ck_buffer_with_margin_in(ck_range range);

#endif
