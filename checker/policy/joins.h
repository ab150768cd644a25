// Says whether order is worth passing on, so that a busy lock or a spent `depend` costs nothing.
#ifndef CK_POLICY_JOINS_H
#define CK_POLICY_JOINS_H

#include "checker/engine/access.h"

// Emits a join. Returns false if it is known to add nothing, as it never is while events are held.
bool ck_policy_join_may_add(ck_timeline before, ck_timeline after);

#endif
