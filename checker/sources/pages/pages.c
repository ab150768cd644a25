#include "checker/sources/pages/pages.h"

#include "checker/engine/range_map.h"
#include "checker/interpose/modules.h"
#include "checker/process/handlers.h"
#include "checker/sources/pages/hold_table.h"
#include "checker/sources/pages/map_count.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>

static bool (*may_begin)(void);
static atomic_bool is_watching;
static atomic_int reason_for_ending = CK_ROWS;
static _Atomic uint64_t changes;
static _Atomic uint64_t programs_mappings;
static atomic_bool has_untold;
static ck_range_map asked[CK_WATCHERS]; // as in the pages' table, but in runs

// One thread at a time changes protections. Meanwhile it runs no signal handler, touches none of
// the program's memory and waits for nothing, so a handler on another thread can safely wait its
// turn.
static atomic_bool is_changing;
static _Atomic int64_t changing_from;
static _Atomic int64_t changing_until;
static _Thread_local int own_changes;

static void begin_change(ck_range range) {
    ck_signals_defer();
    if (own_changes++ > 0) {
        return; // in a handler that was installed behind the C library's back
    }
    while (atomic_exchange(&is_changing, true)) {
        sched_yield();
    }
    changing_from = range.start;
    changing_until = range.end;
}

static void end_change(void) {
    if (--own_changes == 0) {
        changing_until = 0;
        is_changing = false;
    }
    ck_signals_resume();
}

static ck_protection highest_protection(const ck_page *page) {
    ck_protection protection = CK_OPEN;
    for (int watcher = 0; watcher < CK_WATCHERS; watcher++) {
        protection = (ck_protection)ck_greatest(protection, page->protections[watcher]);
    }
    return protection;
}

static ck_protection due_protection(const ck_page *page, ck_held held) {
    if (!is_watching || page->exemptions[true] > 0 || held.writes) {
        return CK_OPEN;
    }
    const bool is_read = page->exemptions[false] > 0 || held.reads;
    return (ck_protection)ck_least(highest_protection(page), is_read ? CK_READ_ONLY : CK_CLOSED);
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

static bool only_lowers(change wish) {
    return wish.least == CK_OPEN && wish.exemptions[0] == 0 && wish.exemptions[1] == 0;
}

static void note_wish(ck_page *page, int64_t address, change wish) {
    uint8_t *protection = &page->protections[wish.watcher];
    *protection = ck_least(ck_greatest(*protection, wish.least), wish.most);
    page->exemptions[0] += wish.exemptions[0];
    page->exemptions[1] += wish.exemptions[1];
    if (*protection != CK_OPEN && !page->was_protected) {
        page->was_protected = true;
        ck_leaf_mark(address, CK_PROTECTED_LEAVES);
    }
}

static void apply(ck_range range, change wish) {
    const ck_leaves leaves = only_lowers(wish) ? CK_PROTECTED_LEAVES : CK_KNOWN_LEAVES;
    ck_range run = {0};
    ck_protection run_protection = CK_OPEN;
    ck_held held = {0};
    bool done = true;
    ck_page *page = NULL;
    begin_change(range);
    for (int64_t at = range.start; (page = ck_page_next(&at, range.end, leaves)); at += CK_PAGE) {
        note_wish(page, at, wish);
        held = at / CK_PAGE < held.until ? held : ck_held_at(at / CK_PAGE);
        const ck_protection due = due_protection(page, held);
        if (due == page->actual) {
            continue;
        }
        if (at != run.end || due != run_protection) {
            done &= protect(run, run_protection);
            run.start = at;
            run_protection = due;
        }
        run.end = at + CK_PAGE;
        page->actual = due;
    }
    done &= protect(run, run_protection);
    if (!done) {
        ck_pages_give_up(CK_ROW_MAP_COUNT_SHARE);
    }
    end_change();
}

void ck_pages_stop(void) {
    const ck_range all = ck_pages_of(CK_EVERYWHERE);
    ck_range run = {0};
    ck_page *page = NULL;
    begin_change(all);
    const int64_t end = atomic_exchange(&is_watching, false) ? all.end : 0;
    for (int64_t at = all.start; (page = ck_page_next(&at, end, CK_PROTECTED_LEAVES));
         at += CK_PAGE) {
        // After a failure `actual` may be wrong, so all that is asked for is opened too.
        const bool is_asked_for =
            highest_protection(page) != CK_OPEN && page->exemptions[true] == 0;
        if (page->actual != CK_OPEN || is_asked_for) {
            if (at != run.end) {
                protect(run, CK_OPEN);
                run.start = at;
            }
            run.end = at + CK_PAGE;
            page->actual = CK_OPEN;
        }
    }
    protect(run, CK_OPEN);
    end_change();
}

void ck_pages_give_up(ck_row reason) {
    atomic_compare_exchange_strong(&reason_for_ending, &(int){CK_ROWS}, reason);
    ck_pages_stop();
}

bool ck_pages_were_given_up(ck_row *reason) {
    *reason = (ck_row)reason_for_ending;
    return *reason != CK_ROWS;
}

static void prepare_to_protect(void) {
    bool (*before_first)(void) = may_begin;
    may_begin = NULL;
    if (before_first != NULL && !before_first()) {
        ck_pages_give_up(CK_ROW_NO_WATCHING);
    } else if (!ck_map_count_has_room(changes + programs_mappings)) {
        ck_pages_give_up(CK_ROW_MAP_COUNT_SHARE);
    }
}

static void make(ck_range range, change wish) {
    range = ck_pages_of(range);
    if (is_watching && wish.least > CK_OPEN && range.start < range.end) {
        prepare_to_protect();
    }
    if (!is_watching || range.start == range.end) {
        return;
    }
    if (!only_lowers(wish)) {
        ck_page_table_cover(range);
    }
    apply(range, wish);
}

// A loop asks for the same at each step, which must not cost a walk through a large array's pages.
static void ask(ck_range range, change wish) {
    for (ck_range rest = ck_pages_of(range); rest.start < rest.end;) {
        const ck_run run = ck_range_map_at(&asked[wish.watcher], rest.start);
        const ck_range pages = ck_range_within(run.range, rest);
        const int64_t due = ck_least(ck_greatest((int64_t)run.value, wish.least), wish.most);
        if (due != (int64_t)run.value) {
            ck_range_map_set(&asked[wish.watcher], pages, due);
            make(pages, wish);
        }
        rest.start = pages.end;
    }
}

ck_range ck_pages_first_below(ck_range range, ck_watcher watcher, ck_protection protection) {
    for (ck_range rest = ck_pages_of(range); rest.start < rest.end;) {
        const ck_run run = ck_range_map_at(&asked[watcher], rest.start);
        if (run.value < protection) {
            return ck_range_within(run.range, rest);
        }
        rest.start = run.range.end;
    }
    return (ck_range){0};
}

void ck_pages_protect(ck_range range, ck_watcher watcher, ck_protection protection) {
    ask(range, (change){watcher, protection, protection});
}

void ck_pages_raise(ck_range range, ck_watcher watcher, ck_protection protection) {
    ask(range, (change){watcher, protection, CK_CLOSED});
}

void ck_pages_lower(ck_range range, ck_watcher watcher, ck_protection protection) {
    ask(range, (change){watcher, CK_OPEN, protection});
}

void ck_pages_exempt(ck_range range, bool writes) {
    make(range, (change){.most = CK_CLOSED, .exemptions = {!writes, writes}});
}

void ck_pages_end_exemption(ck_range range, bool writes) {
    make(range, (change){.most = CK_CLOSED, .exemptions = {-!writes, -writes}});
}

// A change that has not begun yet will see the hold.
void ck_pages_refresh(ck_range range) {
    range = ck_pages_of(range);
    const bool is_in_change = range.start < changing_until && changing_from < range.end;
    if (is_in_change || ck_pages_have_watcher(range)) {
        apply(range, (change){.most = CK_CLOSED});
    }
}

ck_protection ck_page_protection(int64_t address, ck_watcher watcher) {
    const ck_page *page = ck_page_at(address);
    return page != NULL && is_watching ? page->protections[watcher] : CK_OPEN;
}

bool ck_page_stops(int64_t address, bool writes) {
    const ck_page *page = ck_page_at(address);
    return page != NULL && ck_protection_stops(page->actual, writes);
}

bool ck_page_is_exempt_for_writing(int64_t address) {
    const ck_page *page = ck_page_at(address);
    return (page != NULL && page->exemptions[true] > 0) || ck_held_at(address / CK_PAGE).writes;
}

bool ck_page_was_protected(int64_t address) {
    const ck_page *page = ck_page_at(address);
    return page != NULL && page->was_protected;
}

static bool any_page(ck_range range, ck_leaves leaves, bool (*test)(const ck_page *)) {
    range = ck_pages_of(range);
    const ck_page *page = NULL;
    for (int64_t at = range.start; (page = ck_page_next(&at, range.end, leaves)); at += CK_PAGE) {
        if (test(page)) {
            return true;
        }
    }
    return false;
}

static bool stops_reads(const ck_page *page) {
    return page->actual == CK_CLOSED;
}

static bool stops_writes(const ck_page *page) {
    return page->actual != CK_OPEN;
}

static bool has_watcher(const ck_page *page) {
    return highest_protection(page) != CK_OPEN;
}

static bool matters(const ck_page *page) {
    return page->matters || page->was_protected;
}

bool ck_pages_stop_in(ck_range range, bool writes) {
    return any_page(range, CK_PROTECTED_LEAVES, writes ? stops_writes : stops_reads);
}

bool ck_pages_have_watcher(ck_range range) {
    return is_watching && any_page(range, CK_PROTECTED_LEAVES, has_watcher);
}

bool ck_pages_matter(ck_range range) {
    return any_page(range, CK_KNOWN_LEAVES, matters);
}

void ck_pages_note(ck_range range) {
    range = ck_pages_of(range);
    if (ck_range_size(range) > (int64_t)CK_MOST_PAGES_NOTED * CK_PAGE) {
        return;
    }
    ck_page_table_cover(range);
    for (int64_t at = range.start; at < range.end; at += CK_PAGE) {
        ck_page_at(at)->matters = true;
    }
}

void ck_pages_tell_later(ck_range range) {
    range = ck_pages_of(range);
    ck_page *page = NULL;
    for (int64_t at = range.start; (page = ck_page_next(&at, range.end, CK_KNOWN_LEAVES));
         at += CK_PAGE) {
        if (matters(page)) {
            page->is_untold = true;
            ck_leaf_mark(at, CK_UNTOLD_LEAVES);
            has_untold = true;
        }
    }
}

void ck_pages_tell_untold(void (*listener)(ck_range pages)) {
    if (has_untold && atomic_exchange(&has_untold, false)) {
        ck_page_table_take_untold(listener);
    }
}

void ck_pages_see_mapping(void) {
    programs_mappings++;
}

uint64_t ck_pages_changes(void) {
    return changes;
}

void ck_pages_start(bool (*before_first)(void)) {
    may_begin = before_first;
    is_watching = true;
}

void ck_pages_start_anew(void) {
    is_changing = false;
    ck_hold_table_clear();
}

bool ck_pages_are_watched(void) {
    return is_watching;
}
