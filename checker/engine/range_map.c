#include "checker/engine/range_map.h"

#include "checker/ledger/ledger.h"

#include <string.h>

// A B+ tree of two levels. A run ends where the next begins, and the first begins at INT64_MIN.

typedef struct {
    int64_t start;
    uint64_t value;
} boundary;

typedef struct ck_leaf {
    int count; // never 0
    boundary items[CK_RUNS_PER_LEAF];
} leaf;

typedef struct {
    int leaf;
    int item;
} position;

// Of the last boundary at or before `address`.
static position find(const ck_range_map *map, int64_t address) {
    position at = {0, 0};
    for (int end = map->leaves.count; end - at.leaf > 1;) {
        const int middle = (at.leaf + end) / 2;
        if (map->leaves.items[middle]->items[0].start <= address) {
            at.leaf = middle;
        } else {
            end = middle;
        }
    }
    const leaf *own = map->leaves.items[at.leaf];
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the first leaf is never removed.
    for (int end = own->count; end - at.item > 1;) {
        const int middle = (at.item + end) / 2;
        if (own->items[middle].start <= address) {
            at.item = middle;
        } else {
            end = middle;
        }
    }
    return at;
}

ck_run ck_range_map_at(const ck_range_map *map, int64_t address) {
    if (map->leaves.count == 0) {
        return (ck_run){CK_EVERYWHERE, 0};
    }
    const position at = find(map, address);
    const leaf *own = map->leaves.items[at.leaf];
    ck_run run = {{own->items[at.item].start, INT64_MAX}, own->items[at.item].value};
    if (at.item + 1 < own->count) {
        run.range.end = own->items[at.item + 1].start;
    } else if (at.leaf + 1 < map->leaves.count) {
        run.range.end = map->leaves.items[at.leaf + 1]->items[0].start;
    }
    return run;
}

static leaf *add_leaf(ck_range_map *map, int number) {
    CK_APPEND(map->leaves, NULL); // NOLINT(bugprone-sizeof-expression)
    leaf **place = &map->leaves.items[number];
    memmove((void *)(place + 1), (void *)place, (map->leaves.count - 1 - number) * sizeof(leaf *));
    return *place = CK_NEW(leaf);
}

static void remove_leaf(ck_range_map *map, int number) {
    CK_ASSERT(number > 0); // the first leaf keeps the boundary at INT64_MIN
    leaf **place = &map->leaves.items[number];
    leaf *removed = *place;
    memmove((void *)place, (void *)(place + 1), (--map->leaves.count - number) * sizeof(leaf *));
    free(removed);
}

static void split(ck_range_map *map, int number) {
    leaf *lower = map->leaves.items[number];
    leaf *upper = add_leaf(map, number + 1);
    upper->count = lower->count / 2;
    lower->count -= upper->count;
    memcpy(upper->items, lower->items + lower->count, upper->count * sizeof(boundary));
}

static void insert(ck_range_map *map, boundary added) {
    position at = find(map, added.start);
    if (map->leaves.items[at.leaf]->count == CK_RUNS_PER_LEAF) {
        split(map, at.leaf);
        at = find(map, added.start);
    }
    leaf *own = map->leaves.items[at.leaf];
    boundary *place = &own->items[at.item + 1];
    memmove(place + 1, place, (own->count++ - at.item - 1) * sizeof(boundary));
    *place = added;
    map->runs++;
}

// Removes the boundaries from `first` to `last`, a leaf at a time from the back.
static void erase(ck_range_map *map, int64_t first, int64_t last) {
    for (position at = find(map, last);; at = find(map, last)) {
        leaf *own = map->leaves.items[at.leaf];
        const int end = at.item + 1;
        int start = end;
        while (start > 0 && own->items[start - 1].start >= first) {
            start--;
        }
        memmove(own->items + start, own->items + end, (own->count - end) * sizeof(boundary));
        own->count -= end - start;
        map->runs -= end - start;
        if (own->count == 0) {
            remove_leaf(map, at.leaf);
        }
        if (start > 0) {
            return;
        }
    }
}

void ck_range_map_set(ck_range_map *map, ck_range range, uint64_t value) {
    CK_ASSERT(range.start > INT64_MIN && range.end < INT64_MAX);
    const ck_run first = ck_range_map_at(map, range.start);
    if (range.start >= range.end || (first.value == value && first.range.end >= range.end)) {
        return;
    }
    if (map->leaves.count == 0) {
        *add_leaf(map, 0) = (leaf){1, {{INT64_MIN, 0}}};
    }
    const uint64_t before = ck_range_map_at(map, range.start - 1).value;
    const uint64_t after = ck_range_map_at(map, range.end).value;
    erase(map, range.start, range.end);
    if (value != before) {
        insert(map, (boundary){range.start, value});
    }
    if (value != after) {
        insert(map, (boundary){range.end, after});
    }
}
