// Looks at what device memory holds. The caller sees to it that nothing is writing there.
// All of these let go of the lock.
#ifndef CK_SOURCES_CONTENTS_CONTENTS_H
#define CK_SOURCES_CONTENTS_CONTENTS_H

#include "checker/engine/bytes.h"
#include "checker/sources/contents/tally.h"

typedef struct {
    bool known;
    uint64_t checksum;
    int real_bytes; // of its numbers, as given or guessed: 4, 8, or 0 where they are none
    int64_t nans;
    bool has_poison;         // what shaking fills new memory with
    double sums[CK_TALLIES]; // of the finite numbers, in each of so many equal parts
    double magnitudes[CK_TALLIES];
} ck_digest;

// An OpenMP runtime's own way to the memory of its devices, for those that CUDA doesn't know.
typedef struct {
    bool (*download)(int device, void *target, int64_t source, size_t bytes);
    void (*fill)(int device, ck_range range, uint32_t word);
} ck_device_memory;

void ck_contents_reach_with(const ck_device_memory *routines);

// Not known unless `span` lies within a block. `real_bytes` is the size of its numbers: 4, 8, or 0
// to guess.
ck_digest ck_digest_of(const ck_span *span, int real_bytes);

ck_digest ck_digest_on_host(const ck_span *span, int real_bytes);

// A copy to be freed, or NULL if `range` is not within a block or can't be read.
void *ck_contents_copy(ck_range range);

// Likewise, with the gaps between its runs left out.
char *ck_contents_packed(const ck_span *span, bool is_on_host);

// Fills the new block at `start`: with NaN when shaking, and with zeros when tracing, so that what
// is never written is the same in each run.
void ck_contents_prepare(int64_t start);

#endif
