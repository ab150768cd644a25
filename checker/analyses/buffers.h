// The program's memory, as the events have told of it.
#ifndef CK_ANALYSES_BUFFERS_H
#define CK_ANALYSES_BUFFERS_H

#include "checker/events/event.h"

typedef struct {
    // The input of a C2R transform, until something writes to it.
    ck_span destroyed;
    int destroyed_by;
    // A devInfo that tells of a failure, until something may have read it.
    int64_t failed_info;
    int failed_by;
} ck_history;

typedef struct {
    ck_allocation allocation;
    ck_history history;
    bool is_exposed; // something unseen may write it at any time
    bool is_ending;
    uint64_t writers;    // a bit for each line that has surely written it, by a hash
    uint64_t reached_by; // the number of the latest launch that has been told of
} ck_buffer;

// It replaces any that it overlaps.
ck_buffer *ck_buffer_add(const ck_allocation *allocation);
void ck_buffer_remove(int64_t address, int freed_by);

// NULL where there is none.
ck_buffer *ck_buffer_at(int64_t address);
ck_buffer *ck_buffer_first_in(ck_range range);

// Of any in whose margin a byte of `range` lies.
const ck_allocation *ck_buffer_with_margin_in(ck_range range);

typedef struct {
    const ck_allocation *allocation; // NULL if there has been none
    bool is_freed;                   // and had the address
    int freed_by;                    // 0 where that is not known
} ck_nearest_buffer;

ck_nearest_buffer ck_buffer_nearest(int64_t address);

#endif
