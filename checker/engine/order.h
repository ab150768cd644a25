// The happens-before engine: which earlier accesses may still be running when another begins.
// It knows timelines, but nothing of CUDA, OpenMP or time.
#ifndef CK_ENGINE_ORDER_H
#define CK_ENGINE_ORDER_H

#include "checker/engine/access.h"
#include "checker/ledger/ledger.h"

typedef struct ck_order ck_order;

typedef struct {
    const ck_access *earlier;
    ck_meeting meeting;
    bool is_known_elsewhere; // to be over, by a thread other than the later access's
} ck_conflict;

// Valid until the next call for that engine.
typedef struct {
    const ck_conflict *items;
    int count;
} ck_conflicts;

ck_order *ck_order_create(void);
void ck_order_destroy(ck_order *order);

// Makes `timeline` a root, as the host and a task are. Any other timeline must acquire from a root
// before it acts. So an access that happens before all roots can be forgotten.
void ck_order_begin(ck_order *order, ck_timeline timeline);

// The same for one on which host code runs, as part of `thread`. That is any number but 0.
void ck_order_start(ck_order *order, ck_timeline timeline, uint64_t thread);

// `timeline` is no root until it is started again.
void ck_order_rest(ck_order *order, ck_timeline timeline);

// A timeline that was not started works for the thread that it acquired from: a root for the first
// such thread, and any other for the last.
uint64_t ck_order_thread_of(ck_order *order, ck_timeline timeline);

// `timeline` is from now on as if it had never been used. Its accesses remain.
void ck_order_end(ck_order *order, ck_timeline timeline);

// All that `before` has done or acquired happens before what `after` does next. This is a release
// where `after` is a mark, and an acquire where `before` is one. Returns whether any of it was new.
bool ck_order_join(ck_order *order, ck_timeline before, ck_timeline after);

// Returns the earlier accesses that don't happen before this one, and may touch the same bytes,
// unless both only read or both are atomic. An access that is repeated in order counts once.
ck_conflicts ck_order_access(ck_order *order, const ck_access *access);

// Forgets the accesses that reach into `range`, except those from `kept_site`.
void ck_order_forget(ck_order *order, ck_range range, int kept_site);

// Marks as CK_DOUBTFUL what happens before `timeline`; with 0, every access so far.
void ck_order_doubt(ck_order *order, ck_timeline timeline);

// Whether an access in `range` doesn't happen before `timeline`: any write, or any read too.
bool ck_order_has_pending(ck_order *order, ck_timeline timeline, ck_range range, bool reads_too);

// The accesses in `range` that don't happen before `timeline`, oldest first, with no meetings.
ck_conflicts ck_order_pending(ck_order *order, ck_timeline timeline, ck_range range);

#endif
