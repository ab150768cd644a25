#include "checker/policy/policy.h"

#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "checker/process/stakes.h"

bool ck_policy_observes(ck_launch *launch) {
    (void)launch;
    return !ck_options.order_only;
}

bool ck_policy_is_new(int site, int64_t bytes) {
    (void)bytes;
    return ck_options.thorough || ck_site_is_due(site);
}

bool ck_policy_is_at_risk(ck_timeline timeline, ck_range range, bool writes) {
    return !ck_is_quiet_in(timeline, range, writes);
}

void ck_policy_wait_with(void (*wait)(void)) {
    (void)wait;
}
