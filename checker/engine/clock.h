// A sparse vector clock. Accesses are numbered, and are arranged in chains, in which each happens
// before the next. A clock holds the last access of each chain that it has seen.
#ifndef CK_ENGINE_CLOCK_H
#define CK_ENGINE_CLOCK_H

#include "checker/engine/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int chain;
    uint64_t number;
} ck_tick;

// Sorted by chain. Starts as {0}.
typedef CK_LIST(ck_tick) ck_clock;

// 0 for a chain of which it has seen nothing.
uint64_t ck_clock_read(const ck_clock *clock, int chain);

void ck_clock_advance(ck_clock *clock, ck_tick tick);

// Returns whether `clock` has changed.
bool ck_clock_join(ck_clock *clock, const ck_clock *other);

#endif
