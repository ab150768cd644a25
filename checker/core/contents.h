// Looks at what device memory holds. The caller sees to it that nothing is writing there.
#ifndef CK_CORE_CONTENTS_H
#define CK_CORE_CONTENTS_H

#include "checker/core/buffers.h"

typedef struct {
    bool known;
    uint64_t checksum;
    int64_t nans;
    bool has_poison; // what shaking fills new memory with
} ck_digest;

// Of the part of `span` that lies in `window`, which must be within a known buffer. `real_bytes` is
// the size of its numbers: 4, 8, or 0 to guess.
ck_digest ck_digest_of(const ck_span *span, ck_range window, int real_bytes);

// The same for all of a span.
ck_digest ck_digest_of_span(const ck_span *span, int real_bytes);

ck_digest ck_digest_on_host(const void *data, int64_t bytes);

// A copy to be freed, or NULL if `range` is not within a known buffer or can't be read.
void *ck_contents_copy(ck_range range);

void ck_contents_fill(const ck_buffer *buffer, uint32_t word);

#endif
