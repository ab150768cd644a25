#include "checker/policy/joins.h"

#include "checker/analyses/timelines.h"
#include "checker/process/queue.h"

bool ck_policy_join_may_add(ck_timeline before, ck_timeline after) {
    const uint64_t idle_joins = ck_timelines_idle_joins();
    ck_emit(&(ck_event){CK_JOIN, .join = {before, after}});
    return ck_timelines_idle_joins() == idle_joins;
}
