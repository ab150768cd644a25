#include "checker/engine/index.h"

#include "checker/engine/memory.h"
#include "offload/random.h"

#include <search.h>

uint64_t ck_key_of_text(uint64_t key, const char *text) {
    for (; *text != '\0'; text++) {
        key = sd_random_bits(key, *text);
    }
    return key;
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void *ck_index_find(const ck_index *index, uint64_t key) {
    void **node = (void **)tfind(&key, &index->root, compare_keys);
    return node == NULL ? NULL : *node;
}

void *ck_index_get(ck_index *index, uint64_t key, size_t size) {
    uint64_t *record = ck_index_find(index, key);
    if (record == NULL) {
        record = ck_allocated(calloc(1, size));
        *record = key;
        ck_allocated(tsearch(record, &index->root, compare_keys));
    }
    return record;
}

void ck_index_remove(ck_index *index, uint64_t key) {
    void *record = ck_index_find(index, key);
    tdelete(&key, &index->root, compare_keys);
    free(record);
}

typedef struct {
    void (*visit)(void *, void *);
    void *argument;
} visitor;

// glibc has twalk_r only from 2.30 on.
static _Thread_local visitor walking;

static void visit_node(const void *node, VISIT time, int depth) {
    (void)depth;
    if (time == postorder || time == leaf) {
        walking.visit(*(void *const *)node, walking.argument);
    }
}

void ck_index_each(const ck_index *index, void (*visit)(void *, void *), void *argument) {
    const visitor outer = walking;
    walking = (visitor){visit, argument};
    twalk(index->root, visit_node);
    walking = outer;
}

void ck_index_clear(ck_index *index) {
    tdestroy(index->root, free);
    index->root = NULL;
}
