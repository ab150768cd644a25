// A number for every address, kept as runs of equal numbers. All start as 0.
#ifndef CK_ENGINE_RANGE_MAP_H
#define CK_ENGINE_RANGE_MAP_H

#include "checker/engine/bytes.h"
#include "checker/engine/memory.h"

// Starts as {0}.
typedef struct {
    CK_LIST(struct ck_leaf *) leaves;
    int64_t runs;
} ck_range_map;

typedef struct {
    ck_range range;
    uint64_t value;
} ck_run;

// The whole run around `address`. Its neighbours have other values.
ck_run ck_range_map_at(const ck_range_map *map, int64_t address);

void ck_range_map_set(ck_range_map *map, ck_range range, uint64_t value);

#endif
