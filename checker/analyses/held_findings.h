// When a `nowait` construct races with something, whichever ran second may also have read stale or
// unset bytes. That is the same fault, and depends on timing. So such a finding waits for the
// constructs that are unfinished, and is dropped if one of its lines is in such a race.
#ifndef CK_ANALYSES_HELD_FINDINGS_H
#define CK_ANALYSES_HELD_FINDINGS_H

#include "checker/analyses/findings.h"

void ck_report_unless_raced(ck_finding finding);

// For CK_BEGIN and CK_END.
void ck_held_findings_see(const ck_event *event);

void ck_held_findings_finish(void);

#endif
