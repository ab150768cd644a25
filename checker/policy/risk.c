#include "checker/policy/risk.h"

#include "checker/analyses/timelines.h"
#include "checker/analyses/validity.h"
#include "checker/process/queue.h"

bool ck_policy_has_pending(ck_timeline timeline, ck_range range, bool writes) {
    if (ck_queue_is_held_up()) {
        return true;
    }
    return ck_order_has_pending(ck_engine(), timeline, range, writes);
}

bool ck_policy_is_at_risk(ck_timeline timeline, ck_range range, bool writes) {
    return ck_policy_first_fault(range).end != 0 || ck_policy_has_pending(timeline, range, writes);
}

ck_range ck_policy_first_fault(ck_range range) {
    return ck_shadow_first(range, ck_is_fault_to_read).range;
}

ck_range ck_policy_first_invalid(ck_range range) {
    return ck_shadow_first(range, ck_is_invalid).range;
}

static bool is_not_valid(ck_state state) {
    return state.validity != CK_IS_VALID;
}

bool ck_policy_copies_may_differ(ck_range host, int64_t offset) {
    return ck_queue_is_held_up() || ck_shadow_first(host, is_not_valid).range.end != 0 ||
           ck_shadow_first(ck_range_shifted(host, offset), is_not_valid).range.end != 0;
}

void ck_policy_tell(void (*listener)(ck_range host)) {
    ck_validity_tell(listener);
}
