// Records that don't overlap, found by an address. Each starts with its ck_range.
#ifndef CK_ENGINE_RANGES_H
#define CK_ENGINE_RANGES_H

#include "checker/engine/bytes.h"

// Starts as {0}.
typedef struct {
    void *root;
} ck_ranges;

// The record that holds `address`, or NULL.
void *ck_ranges_at(const ck_ranges *ranges, int64_t address);

// The lowest record that has any byte of `range`, or NULL.
void *ck_ranges_first_in(const ck_ranges *ranges, ck_range range);

// Adds a record of `size` bytes, which are zero after the range. It replaces any that overlap it.
void *ck_ranges_add(ck_ranges *ranges, ck_range range, size_t size);

void ck_ranges_remove(ck_ranges *ranges, void *record);

#endif
