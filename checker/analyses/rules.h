// Faults of a single call: its bounds, addresses, sizes, input and status.
#ifndef CK_ANALYSES_RULES_H
#define CK_ANALYSES_RULES_H

#include "checker/events/event.h"

void ck_rules_see_access(const ck_access *access);

// Unless `settled`, a construct may still be making the data that the fact is about.
void ck_rules_see_fact(const ck_fact *fact, bool settled);

#endif
