// What the observed launches of each line have touched, which stands in for those that the policy
// left unobserved. A launch's key tells its line, its shape and its buffers.
#ifndef CK_ANALYSES_SAMPLES_H
#define CK_ANALYSES_SAMPLES_H

#include "checker/engine/access.h"
#include "checker/engine/memory.h"

typedef CK_LIST(ck_access) ck_parts;

typedef struct {
    int64_t start;
    bool is_written;
} ck_touched_buffer;

typedef CK_LIST(ck_touched_buffer) ck_touched_buffers;

// An observed launch's footprint comes a buffer and a mode at a time, and then the launch itself.
void ck_samples_add_part(const ck_access *part, int64_t buffer_start);
void ck_samples_see_launch(const ck_access *launch);

// What all observed launches with this key have touched, and whether that is all that any did.
// It is empty and varies while they are too few to tell.
typedef struct {
    ck_parts common;
    bool varies;
} ck_sampled;

ck_sampled ck_samples_footprint(uint64_t key);

// Some of these may have been freed since.
ck_touched_buffers ck_samples_buffers(uint64_t key);

// False only if it has been observed, and never wrote that buffer.
bool ck_samples_may_write(uint64_t key, int64_t buffer_start);

// The line of the latest launch that always writes some of the range, or 0.
int ck_samples_writer_of(ck_range range);

#endif
