// The protection of the host's pages. Each watcher asks for its own, an exemption overrides
// them all, and the system is told only of what changes.
#ifndef CK_SOURCES_PAGES_PAGES_H
#define CK_SOURCES_PAGES_PAGES_H

#include "checker/engine/bytes.h"

enum {
    CK_PAGE = 4096
};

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
    CK_WATCHERS,
} ck_watcher;

static inline ck_range ck_pages_around(ck_range range) {
    return (ck_range){range.start & -CK_PAGE, (range.end + CK_PAGE - 1) & -CK_PAGE};
}

static inline ck_range ck_pages_inside(ck_range range) {
    return (ck_range){(range.start + CK_PAGE - 1) & -CK_PAGE, range.end & -CK_PAGE};
}

static inline ck_range ck_pages_from(int64_t address, int64_t count) {
    return (ck_range){address & -CK_PAGE, (address & -CK_PAGE) + count * CK_PAGE};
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

ck_protection ck_page_protection(int64_t address, ck_watcher watcher);
bool ck_page_stops(int64_t address, bool writes);
bool ck_page_is_exempt_for_writing(int64_t address);

// Notes memory that the analyses know of, unless it is so large that it counts in any case.
void ck_pages_note(ck_range range);

// These need no lock.
bool ck_pages_stop_in(ck_range range, bool writes);
bool ck_pages_matter(ck_range range);
bool ck_page_was_protected(int64_t address);

// How often a protection has been changed.
uint64_t ck_pages_changes(void);

// `before_first` is called before any page is protected, and may forbid that for good.
void ck_pages_start(bool (*before_first)(void));

// Opens all pages for good. The second has the report say so.
void ck_pages_stop(void);
void ck_pages_give_up(void);
bool ck_pages_are_watched(void);

#endif
