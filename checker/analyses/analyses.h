// Judges a process's events, in their order.
#ifndef CK_ANALYSES_ANALYSES_H
#define CK_ANALYSES_ANALYSES_H

#include "checker/analyses/findings.h"
#include "checker/engine/order.h"

void ck_analyse(const ck_event *event);

// The accesses that the host has not waited for, oldest first.
ck_conflicts ck_analyses_pending(void);

// Reports what has been held back, and gives the final counts.
void ck_analyses_finish(void);

#endif
