#include "checker/sources/pages/pages.h"

#include "checker/engine/memory.h"
#include "checker/interpose/modules.h"
#include "checker/process/totals.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum {
    LEAF_PAGES = 1 << 9,
    BRANCHES = 1 << 13, // on each of two levels, for addresses of 47 bits
    MOST_PAGES_NOTED = 256,
};

#define LEAF_BYTES ((int64_t)LEAF_PAGES * CK_PAGE)
#define ADDRESSES ((ck_range){0, LEAF_BYTES * BRANCHES * BRANCHES})

typedef struct {
    uint8_t protections[CK_WATCHERS];
    uint8_t actual;
    bool matters;
    bool was_protected;
    int exemptions[2]; // for reading, and for writing
} page;

typedef struct {
    bool was_protected;
    page pages[LEAF_PAGES];
} leaf;

typedef enum {
    ANY, // they are made if need be
    KNOWN,
    PROTECTED,
} choice;

// Nothing is ever freed, so that a signal handler can look without the lock.
static _Atomic(_Atomic(leaf *) *) trunk[BRANCHES];
static bool (*may_begin)(void);
static bool is_watching;
static uint64_t changes;
static ck_range ever_protected = {INT64_MAX, 0};

static leaf *leaf_at(int64_t address, bool creates) {
    if (!ck_range_has(ADDRESSES, address)) {
        return NULL;
    }
    const int64_t number = address / LEAF_BYTES;
    if (trunk[number / BRANCHES] == NULL && creates) {
        trunk[number / BRANCHES] = ck_allocated(calloc(BRANCHES, sizeof(void *)));
    }
    _Atomic(leaf *) *branch = trunk[number / BRANCHES];
    if (branch != NULL && branch[number % BRANCHES] == NULL && creates) {
        branch[number % BRANCHES] = CK_NEW(leaf);
    }
    return branch != NULL ? branch[number % BRANCHES] : NULL;
}

static page *page_at(int64_t address, bool creates) {
    leaf *own = leaf_at(address, creates);
    return own != NULL ? &own->pages[address / CK_PAGE % LEAF_PAGES] : NULL;
}

// The next page from `*address` on, in the chosen leaves.
static page *next_page(int64_t *address, int64_t end, choice leaves) {
    while (*address < end) {
        leaf *own = leaf_at(*address, leaves == ANY);
        if (own != NULL && (leaves != PROTECTED || own->was_protected)) {
            return &own->pages[*address / CK_PAGE % LEAF_PAGES];
        }
        const bool has_branch = trunk[*address / LEAF_BYTES / BRANCHES] != NULL;
        const int64_t stride = has_branch ? LEAF_BYTES : LEAF_BYTES * BRANCHES;
        *address = (*address / stride + 1) * stride;
    }
    return NULL;
}

static ck_range pages_of(ck_range range) {
    range = ck_range_within(range, ADDRESSES);
    return ck_range_size(range) > 0 ? ck_pages_around(range) : (ck_range){0};
}

static ck_protection highest_protection(const page *own) {
    ck_protection protection = CK_OPEN;
    for (int watcher = 0; watcher < CK_WATCHERS; watcher++) {
        protection = (ck_protection)ck_greatest(protection, own->protections[watcher]);
    }
    return protection;
}

static ck_protection due_protection(const page *own) {
    const ck_protection protection =
        is_watching && own->exemptions[true] == 0 ? highest_protection(own) : CK_OPEN;
    return own->exemptions[false] > 0 ? (ck_protection)ck_least(protection, CK_READ_ONLY)
                                      : protection;
}

// Fails where the system has no room for another piece of the address space. Memory that has gone
// is no failure, and msync tells the two apart.
static bool protect(ck_range run, ck_protection protection) {
    static const int rights[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
    void *start = ck_address(run.start);
    const size_t bytes = ck_range_size(run);
    changes += bytes > 0;
    return bytes == 0 || mprotect(start, bytes, rights[protection]) == 0 ||
           msync(start, bytes, MS_ASYNC) != 0;
}

typedef struct {
    ck_watcher watcher;
    ck_protection least;
    ck_protection most;
    int exemptions[2];
} change;

static bool apply(ck_range range, change wish) {
    const bool only_lowers =
        wish.least == CK_OPEN && wish.exemptions[0] == 0 && wish.exemptions[1] == 0;
    const choice leaves = only_lowers ? PROTECTED : ANY;
    ck_range run = {0};
    ck_protection run_protection = CK_OPEN;
    bool done = true;
    page *own = NULL;
    for (int64_t at = range.start; (own = next_page(&at, range.end, leaves)); at += CK_PAGE) {
        uint8_t *protection = &own->protections[wish.watcher];
        *protection = ck_least(ck_greatest(*protection, wish.least), wish.most);
        own->exemptions[0] += wish.exemptions[0];
        own->exemptions[1] += wish.exemptions[1];
        if (*protection != CK_OPEN && !own->was_protected) {
            own->was_protected = leaf_at(at, false)->was_protected = true;
        }
        const ck_protection due = due_protection(own);
        if (due == own->actual) {
            continue;
        }
        if (at != run.end || due != run_protection) {
            done &= protect(run, run_protection);
            run.start = at;
            run_protection = due;
        }
        run.end = at + CK_PAGE;
        own->actual = due;
    }
    return protect(run, run_protection) && done;
}

void ck_pages_stop(void) {
    is_watching = false;
    ck_range run = {0};
    page *own = NULL;
    for (int64_t at = ever_protected.start; (own = next_page(&at, ever_protected.end, PROTECTED));
         at += CK_PAGE) {
        // After a failure `actual` may be wrong, so all that is asked for is opened too.
        if (own->actual != CK_OPEN || highest_protection(own) != CK_OPEN) {
            if (at != run.end) {
                protect(run, CK_OPEN);
                run.start = at;
            }
            run.end = at + CK_PAGE;
            own->actual = CK_OPEN;
        }
    }
    protect(run, CK_OPEN);
}

void ck_pages_give_up(void) {
    if (is_watching) {
        ck_count(CK_WATCHES_ENDED);
        ck_pages_stop();
    }
}

static void make(ck_range range, change wish) {
    range = pages_of(range);
    if (wish.least > CK_OPEN && range.start < range.end) {
        bool (*before_first)(void) = may_begin;
        may_begin = NULL;
        if (before_first != NULL && !before_first()) {
            ck_pages_give_up();
        }
        ever_protected.start = ck_least(ever_protected.start, range.start);
        ever_protected.end = ck_greatest(ever_protected.end, range.end);
    }
    if (is_watching && !apply(range, wish)) {
        ck_pages_give_up();
    }
}

void ck_pages_protect(ck_range range, ck_watcher watcher, ck_protection protection) {
    make(range, (change){watcher, protection, protection});
}

void ck_pages_raise(ck_range range, ck_watcher watcher, ck_protection protection) {
    make(range, (change){watcher, protection, CK_CLOSED});
}

void ck_pages_lower(ck_range range, ck_watcher watcher, ck_protection protection) {
    make(range, (change){watcher, CK_OPEN, protection});
}

void ck_pages_exempt(ck_range range, bool writes) {
    make(range, (change){.most = CK_CLOSED, .exemptions = {!writes, writes}});
}

void ck_pages_end_exemption(ck_range range, bool writes) {
    make(range, (change){.most = CK_CLOSED, .exemptions = {-!writes, -writes}});
}

ck_protection ck_page_protection(int64_t address, ck_watcher watcher) {
    const page *own = page_at(address, false);
    return own != NULL && is_watching ? own->protections[watcher] : CK_OPEN;
}

bool ck_page_stops(int64_t address, bool writes) {
    const page *own = page_at(address, false);
    return own != NULL && ck_protection_stops(own->actual, writes);
}

bool ck_pages_stop_in(ck_range range, bool writes) {
    range = pages_of(range);
    const page *own = NULL;
    for (int64_t at = range.start; (own = next_page(&at, range.end, PROTECTED)); at += CK_PAGE) {
        if (ck_protection_stops(own->actual, writes)) {
            return true;
        }
    }
    return false;
}

bool ck_page_is_exempt_for_writing(int64_t address) {
    const page *own = page_at(address, false);
    return own != NULL && own->exemptions[true] > 0;
}

void ck_pages_note(ck_range range) {
    range = pages_of(range);
    const bool is_small = ck_range_size(range) <= (int64_t)MOST_PAGES_NOTED * CK_PAGE;
    for (int64_t at = range.start; is_small && at < range.end; at += CK_PAGE) {
        page_at(at, true)->matters = true;
    }
}

bool ck_pages_matter(ck_range range) {
    range = pages_of(range);
    const page *own = NULL;
    for (int64_t at = range.start; (own = next_page(&at, range.end, KNOWN)); at += CK_PAGE) {
        if (own->matters || own->was_protected) {
            return true;
        }
    }
    return false;
}

bool ck_page_was_protected(int64_t address) {
    const page *own = page_at(address, false);
    return own != NULL && own->was_protected;
}

uint64_t ck_pages_changes(void) {
    return changes;
}

void ck_pages_start(bool (*before_first)(void)) {
    may_begin = before_first;
    is_watching = true;
}

bool ck_pages_are_watched(void) {
    return is_watching;
}
