#include "checker/sources/pages/page_table.h"

#include "checker/engine/memory.h"

enum {
    LEAF_PAGES = 1 << 9,
    BRANCHES = 1 << 13, // on each of two levels, for addresses of 47 bits
};

#define LEAF_BYTES ((int64_t)LEAF_PAGES * CK_PAGE)
#define BRANCH_BYTES (LEAF_BYTES * BRANCHES)
#define ADDRESSES ((ck_range){0, BRANCH_BYTES * BRANCHES})

typedef struct {
    atomic_int marks;
    ck_page pages[LEAF_PAGES];
} leaf;

static _Atomic(_Atomic(leaf *) *) trunk[BRANCHES];

static leaf *leaf_at(int64_t address) {
    _Atomic(leaf *) *branch =
        ck_range_has(ADDRESSES, address) ? trunk[address / BRANCH_BYTES] : NULL;
    return branch != NULL ? branch[address / LEAF_BYTES % BRANCHES] : NULL;
}

void ck_page_table_cover(ck_range pages) {
    for (int64_t at = pages.start & -LEAF_BYTES; at < pages.end; at += LEAF_BYTES) {
        if (trunk[at / BRANCH_BYTES] == NULL) {
            trunk[at / BRANCH_BYTES] = ck_allocated(calloc(BRANCHES, sizeof(void *)));
        }
        if (leaf_at(at) == NULL) {
            trunk[at / BRANCH_BYTES][at / LEAF_BYTES % BRANCHES] = CK_NEW(leaf);
        }
    }
}

ck_page *ck_page_at(int64_t address) {
    leaf *own = leaf_at(address);
    return own != NULL ? &own->pages[address / CK_PAGE % LEAF_PAGES] : NULL;
}

ck_page *ck_page_next(int64_t *address, int64_t end, ck_leaves leaves) {
    while (*address < end) {
        leaf *own = leaf_at(*address);
        if (own != NULL && (own->marks & leaves) == leaves) {
            return &own->pages[*address / CK_PAGE % LEAF_PAGES];
        }
        const int64_t stride = trunk[*address / BRANCH_BYTES] != NULL ? LEAF_BYTES : BRANCH_BYTES;
        *address = (*address & -stride) + stride;
    }
    return NULL;
}

void ck_leaf_mark(int64_t address, ck_leaves mark) {
    leaf *own = leaf_at(address);
    if ((own->marks & mark) == 0) {
        own->marks |= (int)mark;
    }
}

void ck_page_table_take_untold(void (*listener)(ck_range page)) {
    for (int64_t at = 0; ck_page_next(&at, ADDRESSES.end, CK_UNTOLD_LEAVES) != NULL;) {
        leaf *own = leaf_at(at);
        own->marks &= ~CK_UNTOLD_LEAVES;
        for (int i = 0; i < LEAF_PAGES; i++, at += CK_PAGE) {
            if (own->pages[i].is_untold && atomic_exchange(&own->pages[i].is_untold, false)) {
                listener((ck_range){at, at + CK_PAGE});
            }
        }
    }
}
