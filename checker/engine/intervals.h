// Ranges that may overlap one another, found by any address in them.
#ifndef CK_ENGINE_INTERVALS_H
#define CK_ENGINE_INTERVALS_H

#include "checker/engine/bytes.h"

// The first member of the caller's record. A tree is a pointer to one, and starts as NULL.
typedef struct ck_interval {
    ck_range range;
    uint64_t number; // no two in a tree have the same

    struct ck_interval *children[2];
    int64_t furthest_end;
} ck_interval;

void ck_intervals_add(ck_interval **tree, ck_interval *interval);
void ck_intervals_remove(ck_interval **tree, const ck_interval *interval);

// Visits those that overlap `range`, by falling start and number, until `visit` returns false.
bool ck_intervals_each(ck_interval *tree, ck_range range,
                       bool (*visit)(ck_interval *interval, void *argument), void *argument);

#endif
