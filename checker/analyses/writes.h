// What an access does to the device's memory, in terms of sets of bytes.
#ifndef CK_ANALYSES_WRITES_H
#define CK_ANALYSES_WRITES_H

#include "checker/engine/access.h"

enum {
    CK_MOST_RUNS_FOLLOWED = 1 << 16
};

// The bytes that a piece may write. It is whole where following every run would take too long.
static inline ck_piece ck_piece_to_follow(const ck_access *access, int i) {
    const ck_piece piece = access->bytes.items[i];
    if (ck_span_runs(&piece.span) > CK_MOST_RUNS_FOLLOWED) {
        return (ck_piece){ck_span_of_range(ck_range_of_span(&piece.span)), true};
    }
    return (ck_piece){piece.span, piece.partial || access->mode == CK_MAY_USE};
}

// Whether it surely computes with values that were there before it began.
static inline bool ck_takes_values(const ck_access *access) {
    return (access->flags & (CK_INCOMING | CK_NEEDS_VALUES)) && !(access->flags & CK_DOUBTFUL);
}

// CUDA's atomicExch may be meant only to store.
static inline bool ck_surely_reads(const ck_access *access) {
    return access->mode != CK_ATOMIC || access->actor != CK_BY_STREAM;
}

#endif
