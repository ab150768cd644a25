// The pages that threads are holding open. A hold is one word, so that it is published and read
// without a lock.
#ifndef CK_SOURCES_PAGES_HOLD_TABLE_H
#define CK_SOURCES_PAGES_HOLD_TABLE_H

#include "checker/engine/bytes.h"

typedef struct ck_hold {
    _Alignas(64) _Atomic uint64_t word; // 0 while it is free
    // These are for its own thread.
    ck_range bytes;
    bool writes;
    const void *owner;
    struct ck_hold *next;
} ck_hold;

// `pages` are numbers, and not addresses. NULL if the table is full.
ck_hold *ck_hold_publish(ck_range pages, bool writes);
void ck_hold_withdraw(ck_hold *hold);

typedef struct {
    bool reads;
    bool writes;
    int64_t until; // the first page for which this may be different
} ck_held;

ck_held ck_held_at(int64_t page);

// In the child of a fork, whose thread is in no call that holds anything.
void ck_hold_table_clear(void);

#endif
