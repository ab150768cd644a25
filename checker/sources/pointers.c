#include "checker/sources/pointers.h"

#include "checker/engine/index.h"
#include "checker/ledger/ledger.h"

#include <string.h>

typedef struct {
    uint64_t start; // of the block that holds them, or 0
    ck_index targets;
} holder;

typedef struct {
    ck_reach *reach;
    uint64_t number;
} walk;

static ck_index holders;

// A new block at an old one's address holds nothing yet.
void ck_pointers_add(int64_t place, int64_t pointer) {
    const ck_block *target = ck_block_at(pointer);
    if (target == NULL || target->is_private) {
        return;
    }
    ck_block *block = ck_block_at(place);
    const bool is_global = block == NULL || block->is_variable;
    holder *own = ck_index_get(&holders, is_global ? 0 : block->range.start, sizeof *own);
    if (!is_global && !block->holds_pointers) {
        ck_index_clear(&own->targets);
    }
    if (block != NULL) {
        block->holds_pointers = true;
    }
    ck_index_get(&own->targets, target->range.start, sizeof(uint64_t));
}

void ck_pointers_see_upload(const void *data, int64_t bytes, int64_t target) {
    int64_t word = 0;
    for (int64_t at = 0; bytes <= CK_LARGEST_POINTER_TABLE && at + (int)sizeof word <= bytes;
         at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        ck_pointers_add(target, word);
    }
}

static void add_target(void *record, void *argument) {
    const walk *own = argument;
    ck_block *block = ck_block_at(*(const int64_t *)record);
    if (block != NULL && block->last_walk != own->number) {
        block->last_walk = own->number;
        CK_APPEND(*own->reach, block->range);
    }
}

static void add_targets_of(int64_t start, walk *own) {
    const holder *found = ck_index_find(&holders, start);
    if (found != NULL) {
        ck_index_each(&found->targets, add_target, own);
    }
}

void ck_pointers_follow(int64_t start, ck_reach *reach) {
    static uint64_t walks;
    walk own = {reach, ++walks};
    int next = reach->count;
    for (add_targets_of(start, &own); next < reach->count; next++) {
        if (ck_block_at(reach->items[next].start)->holds_pointers) {
            add_targets_of(reach->items[next].start, &own);
        }
    }
}
