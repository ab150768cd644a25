// What is known of each of the host's pages. Nothing is ever freed, so that a signal handler can
// look without the lock.
#ifndef CK_SOURCES_PAGES_PAGE_TABLE_H
#define CK_SOURCES_PAGES_PAGE_TABLE_H

#include "checker/engine/bytes.h"

#include <stdatomic.h>

enum {
    CK_PAGE = 4096,
    CK_MOST_WATCHERS = 8,
};

typedef struct {
    uint8_t protections[CK_MOST_WATCHERS];
    uint8_t actual;
    bool matters;
    bool was_protected;
    atomic_bool is_untold;
    int exemptions[2]; // for reading, and for writing
} ck_page;

// Pages come in leaves of 2 MB, which are marked so that a search can pass over them.
typedef enum {
    CK_KNOWN_LEAVES = 0,
    CK_PROTECTED_LEAVES = 1,
    CK_UNTOLD_LEAVES = 2,
} ck_leaves;

// Only this one needs the lock. `pages` must be addresses that a process can have.
void ck_page_table_cover(ck_range pages);

// NULL if it is not covered.
ck_page *ck_page_at(int64_t address);

// The next page from `*address` on, in the chosen leaves.
ck_page *ck_page_next(int64_t *address, int64_t end, ck_leaves leaves);

void ck_leaf_mark(int64_t address, ck_leaves mark);

// Clears `is_untold` everywhere, and gives `listener` each page that had it.
void ck_page_table_take_untold(void (*listener)(ck_range page));

#endif
