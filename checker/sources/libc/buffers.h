// The memory that one call of the C library uses. It is held open for the call, and the watchers
// are told. In a signal handler this takes no lock, and they hear only of writes, and later.
#ifndef CK_SOURCES_LIBC_BUFFERS_H
#define CK_SOURCES_LIBC_BUFFERS_H

#include "checker/engine/bytes.h"

typedef struct {
    const char *routine; // it must last
    int site;
    bool is_told;
} ck_libc_call;

// A size that no buffer has gives an empty range.
static inline ck_range ck_buffer(int64_t start, uint64_t bytes) {
    const bool is_real = start > 0 && ((uint64_t)start | bytes) < (uint64_t)1 << 47;
    return is_real ? (ck_range){start, start + (int64_t)bytes} : (ck_range){0};
}

// The call reads or writes all of these bytes.
void ck_buffer_use(ck_libc_call *call, ck_range bytes, bool writes);

// It may use some of them.
void ck_buffer_may_use(ck_libc_call *call, ck_range bytes, bool writes);

// Unlike the others, this keeps errno.
void ck_buffers_end(ck_libc_call *call);

#endif
