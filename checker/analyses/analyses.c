#include "checker/analyses/analyses.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/footprints.h"
#include "checker/analyses/history.h"
#include "checker/analyses/races.h"
#include "checker/analyses/rules.h"
#include "checker/analyses/timelines.h"

static void judge_access(const ck_access *access) {
    ck_rules_see_access(access);
    ck_history_see_access(access, ck_timelines_are_settled());
    ck_races_judge(access, ck_order_access(ck_engine(), access));
}

void ck_analyse(const ck_event *event) {
    switch (event->kind) {
    case CK_ACCESS:
        judge_access(&event->access);
        break;
    case CK_FOOTPRINT:
        ck_footprint_split(&event->access, judge_access);
        break;
    case CK_ALLOCATE:
        ck_order_forget(ck_engine(), event->allocation.range, event->allocation.site);
        ck_history_begin(ck_buffer_add(&event->allocation));
        break;
    case CK_FREE:
        ck_order_forget(ck_engine(), event->allocation.range, event->allocation.site);
        ck_buffer_remove(event->allocation.range.start);
        break;
    case CK_ESCAPE:
        ck_history_escape(event->escape);
        break;
    case CK_FACT:
        ck_history_see_fact(&event->fact);
        ck_rules_see_fact(&event->fact, ck_timelines_are_settled());
        break;
    case CK_HOST_REUSE:
        ck_order_forget(ck_engine(), ck_bytes_range(event->access.bytes), 0);
        break;
    default:
        ck_timelines_see(event);
        break;
    }
}

ck_conflicts ck_analyses_pending(void) {
    return ck_order_pending(ck_engine(), CK_HOST, CK_EVERYWHERE);
}

bool ck_analyses_are_quiet_in(ck_range range) {
    return ck_timelines_are_settled() && ck_order_pending(ck_engine(), CK_HOST, range).count == 0;
}

bool ck_analyses_have_dropped(void) {
    return ck_order_has_dropped(ck_engine());
}
