#include "checker/analyses/analyses.h"

#include "checker/analyses/buffers.h"
#include "checker/analyses/footprints.h"
#include "checker/analyses/history.h"
#include "checker/analyses/races.h"
#include "checker/analyses/rules.h"
#include "checker/engine/index.h"

// `nowait` constructs that have yet to run. Any memory may be theirs to write.
static ck_index unfinished;

static ck_order *engine(void) {
    static ck_order *order;
    if (order == NULL) {
        order = ck_order_create();
        ck_order_begin(order, CK_HOST);
    }
    return order;
}

static bool is_settled(void) {
    return unfinished.root == NULL;
}

static void judge_access(const ck_access *access) {
    ck_rules_see_access(access);
    ck_history_see_access(access, is_settled());
    ck_races_judge(access, ck_order_access(engine(), access));
}

void ck_analyse(const ck_event *event) {
    switch (event->kind) {
    case CK_BEGIN:
        ck_index_get(&unfinished, event->timeline, sizeof(ck_timeline));
        ck_order_begin(engine(), event->timeline);
        break;
    case CK_END:
        ck_index_remove(&unfinished, event->timeline);
        ck_order_end(engine(), event->timeline);
        break;
    case CK_JOIN:
        ck_order_join(engine(), event->join.before, event->join.after);
        break;
    case CK_DOUBT:
        ck_order_doubt(engine(), event->timeline);
        break;
    case CK_ACCESS:
        judge_access(&event->access);
        break;
    case CK_FOOTPRINT:
        ck_footprint_split(&event->access, judge_access);
        break;
    case CK_ALLOCATE:
        ck_order_forget(engine(), event->allocation.range, event->allocation.site);
        ck_history_begin(ck_buffer_add(&event->allocation));
        break;
    case CK_FREE:
        ck_order_forget(engine(), event->allocation.range, event->allocation.site);
        ck_buffer_remove(event->allocation.range.start);
        break;
    case CK_ESCAPE:
        ck_history_escape(event->escape);
        break;
    default:
        ck_history_see_fact(&event->fact);
        ck_rules_see_fact(&event->fact, is_settled());
        break;
    }
}

ck_conflicts ck_analyses_pending(void) {
    return ck_order_pending(engine(), CK_HOST, CK_EVERYWHERE);
}

bool ck_analyses_are_quiet_in(ck_range range) {
    return is_settled() && ck_order_pending(engine(), CK_HOST, range).count == 0;
}

bool ck_analyses_have_dropped(void) {
    return ck_order_has_dropped(engine());
}
