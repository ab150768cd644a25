// Shows each operation's arrays to the trace and to the search for NaN.
#ifndef CK_SOURCES_CONTENTS_INSPECTION_H
#define CK_SOURCES_CONTENTS_INSPECTION_H

#include "checker/policy/policy.h"
#include "checker/process/settings.h"
#include "checker/sources/contents/operands.h"

static inline bool ck_inspects(void) {
    return ck_options.trace || ck_options.first_nan;
}

// Adds all that a kernel can reach, and its other arguments.
void ck_operands_add_launch(ck_operands *operands, const ck_launch *launch);

// These bracket the operation, and let go of the lock. The second frees what `operands` holds.
void ck_inspect_before(ck_operands *operands);
void ck_inspect_after(ck_operands *operands, bool has_succeeded);

// A copy that has been made or queued. One to the host is seen in its source.
void ck_inspect_copy(ck_operands copy, ck_span target, ck_span source);

// Without a device, Clang's code runs a region itself, after the runtime has refused. Its end is
// then that of the team that this thread starts next, and these two bracket that.
void ck_inspect_after_next_team(ck_operands operands);
ck_operands ck_inspect_team_begin(void);
void ck_inspect_team_end(ck_operands operands);

#endif
