#include "checker/engine/ranges.h"

#include "checker/engine/memory.h"

#include <search.h>

// Ranges that overlap count as equal.
static int compare_ranges(const void *left, const void *right) {
    const ck_range *a = left;
    const ck_range *b = right;
    return (a->start >= b->end) - (a->end <= b->start);
}

static ck_range *any_in(const ck_ranges *ranges, ck_range range) {
    void **node =
        range.start < range.end ? (void **)tfind(&range, &ranges->root, compare_ranges) : NULL;
    return node == NULL ? NULL : *node;
}

void *ck_ranges_at(const ck_ranges *ranges, int64_t address) {
    return address < INT64_MAX ? any_in(ranges, (ck_range){address, address + 1}) : NULL;
}

void *ck_ranges_first_in(const ck_ranges *ranges, ck_range range) {
    ck_range *lowest = NULL;
    for (ck_range *found = NULL; (found = any_in(ranges, range)) != NULL;) {
        lowest = found;
        range.end = found->start;
    }
    return lowest;
}

void *ck_ranges_add(ck_ranges *ranges, ck_range range, size_t size) {
    for (ck_range *stale = NULL; (stale = any_in(ranges, range)) != NULL;) {
        ck_ranges_remove(ranges, stale);
    }
    ck_range *record = ck_allocated(calloc(1, size));
    *record = range;
    ck_allocated(tsearch(record, &ranges->root, compare_ranges));
    return record;
}

void ck_ranges_remove(ck_ranges *ranges, void *record) {
    tdelete(record, &ranges->root, compare_ranges);
    free(record);
}
