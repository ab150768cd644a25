// The policy's other half: where a fault would be. While the analyses are behind a kernel's
// footprint, the answers are out of date or err towards risk.
#ifndef CK_POLICY_RISK_H
#define CK_POLICY_RISK_H

#include "checker/engine/access.h"
#include "checker/engine/memory.h"

// Whether unordered work is pending there: any write, and any read too if the caller `writes`.
bool ck_policy_has_pending(ck_timeline timeline, ck_range range, bool writes);

// That, or whether reading some byte there would be a fault.
bool ck_policy_is_at_risk(ck_timeline timeline, ck_range range, bool writes);

// The first run of such bytes, or else {0}. The second also takes those that are a fault only if
// the other copy has other values.
ck_range ck_policy_first_fault(ck_range range);
ck_range ck_policy_first_invalid(ck_range range);

// Whether a mapping's two copies may have differed before the host's latest writes.
bool ck_policy_copies_may_differ(ck_range host, int64_t offset);

// `listener` hears of host memory in which bytes may have become invalid.
void ck_policy_tell(void (*listener)(ck_range host));

#endif
