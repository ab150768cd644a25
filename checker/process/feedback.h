// What a source may learn from the analyses about an event that it has emitted.
#ifndef CK_PROCESS_FEEDBACK_H
#define CK_PROCESS_FEEDBACK_H

#include "checker/analyses/timelines.h"
#include "checker/process/queue.h"

// Emits a join. Returns false if it is known to add nothing, as it never is while events are held.
static inline bool ck_join_may_add(ck_timeline before, ck_timeline after) {
    const uint64_t idle_joins = ck_timelines_idle_joins();
    ck_emit(&(ck_event){CK_JOIN, .join = {before, after}});
    return ck_timelines_idle_joins() == idle_joins;
}

#endif
