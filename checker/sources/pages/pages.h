// The protection of the host's pages. Each watcher asks for its own, an exemption or a hold
// overrides them all, and the system is told only of what changes.
#ifndef CK_SOURCES_PAGES_PAGES_H
#define CK_SOURCES_PAGES_PAGES_H

#include "checker/engine/bytes.h"
#include "checker/ledger/ledger.h"
#include "checker/sources/pages/page_table.h"

typedef enum {
    CK_OPEN,
    CK_READ_ONLY,
    CK_CLOSED,
} ck_protection;

typedef enum {
    CK_FOR_COPIES,  // of mapped arrays
    CK_FOR_PENDING, // work that the host has not waited for
    CK_FOR_REGIONS, // on the host device
    CK_FOR_TASKS,   // whose own code is being followed
    CK_FOR_TRANSFERS,
    CK_WATCHERS,
} ck_watcher;

_Static_assert(CK_WATCHERS <= sizeof((ck_page){0}.protections), "a page's room for protections");

static inline ck_range ck_pages_around(ck_range range) {
    return (ck_range){range.start & -CK_PAGE, (range.end + CK_PAGE - 1) & -CK_PAGE};
}

static inline ck_range ck_pages_inside(ck_range range) {
    return (ck_range){(range.start + CK_PAGE - 1) & -CK_PAGE, range.end & -CK_PAGE};
}

static inline ck_range ck_pages_from(int64_t address, int64_t count) {
    return (ck_range){address & -CK_PAGE, (address & -CK_PAGE) + count * CK_PAGE};
}

// The pages around the part of `range` that a process can have, or else {0}.
static inline ck_range ck_pages_of(ck_range range) {
    range = ck_range_within(range, (ck_range){CK_PAGE, (int64_t)1 << 47});
    return range.start < range.end ? ck_pages_around(range) : (ck_range){0};
}

static inline bool ck_protection_stops(ck_protection protection, bool writes) {
    return protection >= (writes ? CK_READ_ONLY : CK_CLOSED);
}

// These act on every page with a byte in `range`. The second lowers no protection, and the third
// raises none.
void ck_pages_protect(ck_range range, ck_watcher watcher, ck_protection protection);
void ck_pages_raise(ck_range range, ck_watcher watcher, ck_protection protection);
void ck_pages_lower(ck_range range, ck_watcher watcher, ck_protection protection);
void ck_pages_exempt(ck_range range, bool writes);
void ck_pages_end_exemption(ck_range range, bool writes);

// The first run of pages for which the watcher has asked for less, or else {0}.
ck_range ck_pages_first_below(ck_range range, ck_watcher watcher, ck_protection protection);

ck_protection ck_page_protection(int64_t address, ck_watcher watcher);
bool ck_page_stops(int64_t address, bool writes);
bool ck_page_is_exempt_for_writing(int64_t address);

// Notes memory that the analyses know of, unless it is so large that it counts in any case.
void ck_pages_note(ck_range range);

// How often a protection has been changed.
uint64_t ck_pages_changes(void);

// `before_first` is called before any page is protected, and may forbid that for good.
void ck_pages_start(bool (*before_first)(void));

// Has `listener` hear of what ck_pages_tell_later was given.
void ck_pages_tell_untold(void (*listener)(ck_range pages));

// In the child of a fork.
void ck_pages_start_anew(void);

// All the rest need no lock, and are async-signal-safe.
bool ck_pages_stop_in(ck_range range, bool writes);
bool ck_pages_have_watcher(ck_range range); // even if they are exempt
bool ck_pages_matter(ck_range range);
bool ck_page_was_protected(int64_t address);

// After a hold there has begun or ended. On return, the system has the protection that is due.
void ck_pages_refresh(ck_range range);

// Something writes there of which the watchers can't be told now.
void ck_pages_tell_later(ck_range range);

// The program has mapped memory, which leaves less room for protected runs.
void ck_pages_see_mapping(void);

// These open all pages for good. The second keeps the reason, for the ledger to get it if the
// process does any work that is checked.
void ck_pages_stop(void);
void ck_pages_give_up(ck_row reason);
bool ck_pages_are_watched(void);
bool ck_pages_were_given_up(ck_row *reason);

#endif
