// Any set of the bytes in one range. It costs little where large parts are all in or all out.
#ifndef CK_ENGINE_BYTE_SET_H
#define CK_ENGINE_BYTE_SET_H

#include "checker/engine/bytes.h"

// Starts as {range}, and is then empty.
typedef struct {
    ck_range range;
    int64_t size;
    struct ck_chunk **chunks;
} ck_byte_set;

// Adds or removes bytes. Those outside the set's range are ignored.
void ck_set_put(ck_byte_set *set, ck_range range, bool is_in);
void ck_set_put_span(ck_byte_set *set, const ck_span *span, bool is_in);

// Also frees its memory.
void ck_set_clear(ck_byte_set *set);

// The first byte of `range` that is in the set, or that is not. Or else the range's end.
int64_t ck_set_find(const ck_byte_set *set, ck_range range, bool is_in);

// The first run of the set's bytes that is at least `least` long, among those that are surely used.
// Or else an empty range.
ck_range ck_set_meet(const ck_byte_set *set, ck_bytes bytes, int64_t least);

#endif
