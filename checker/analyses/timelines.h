// The process's one engine, and the events that only order things.
#ifndef CK_ANALYSES_TIMELINES_H
#define CK_ANALYSES_TIMELINES_H

#include "checker/engine/order.h"
#include "checker/events/event.h"

ck_order *ck_engine(void);

void ck_timelines_see(const ck_event *event);

// Whether no `nowait` construct has yet to run. Any memory may be such a one's to write.
bool ck_timelines_are_settled(void);

// Whether the later access's call began before the earlier one's had returned.
bool ck_timelines_overlap(const ck_access *earlier, const ck_access *later);

// How many joins have added nothing.
uint64_t ck_timelines_idle_joins(void);

#endif
