#include "checker/sources/pages/hold_table.h"

#include "checker/ledger/ledger.h"

#include <stdatomic.h>

// A word has the first page, the count of pages, and whether they are written.
enum {
    COUNT_BITS = 28,
    MOST_PAGES = (1 << COUNT_BITS) - 1,
};

static ck_hold table[CK_MOST_HOLDS];
static atomic_int used;

static bool claim(int index, uint64_t word) {
    return table[index].word == 0 &&
           atomic_compare_exchange_strong(&table[index].word, &(uint64_t){0}, word);
}

// Each thread tries its last place first, so that threads keep to their own lines of the cache.
ck_hold *ck_hold_publish(ck_range pages, bool writes) {
    static _Thread_local int last;
    const uint64_t count = ck_least(ck_range_size(pages), MOST_PAGES);
    const uint64_t word = ((uint64_t)pages.start << COUNT_BITS | count) << 1 | writes;
    if (last < used && claim(last, word)) {
        return &table[last];
    }
    for (int index = 0; index < CK_MOST_HOLDS; index++) {
        atomic_compare_exchange_strong(&used, &(int){index}, index + 1);
        if (claim(index, word)) {
            last = index;
            return &table[index];
        }
    }
    return NULL;
}

void ck_hold_withdraw(ck_hold *hold) {
    hold->word = 0;
}

ck_held ck_held_at(int64_t page) {
    ck_held held = {.until = INT64_MAX};
    for (int index = 0; index < used; index++) {
        const uint64_t word = table[index].word;
        const int64_t start = (int64_t)(word >> (COUNT_BITS + 1));
        const int64_t end = start + (int64_t)(word >> 1 & MOST_PAGES);
        if (page < start) {
            held.until = ck_least(held.until, start);
        } else if (page < end) {
            held.reads = true;
            held.writes |= word & 1;
            held.until = ck_least(held.until, end);
        }
    }
    return held;
}

void ck_hold_table_clear(void) {
    for (int index = 0; index < used; index++) {
        table[index].word = 0;
    }
}
