// Order that a running kernel keeps with another, or with the host, through a flag in memory. The
// engine can't see it, so their other conflicts prove nothing.
#ifndef CK_ANALYSES_FLAGS_H
#define CK_ANALYSES_FLAGS_H

#include "checker/analyses/buffers.h"

// For each part of a footprint.
void ck_flags_see_part(const ck_access *part, const ck_buffer *buffer);

// For each pair of unordered accesses that meet.
void ck_flags_see_conflict(const ck_access *a, const ck_access *b);

typedef enum {
    CK_NO_FLAG,
    CK_MAY_HAVE_FLAG,
    CK_HAS_POLLED, // the host has been seen to use the kernel's flag
} ck_flag_use;

ck_flag_use ck_flags_between(const ck_access *a, const ck_access *b);

#endif
