#include "checker/analyses/timelines.h"

#include "checker/engine/index.h"

static ck_index unfinished;
static ck_call_time recent_calls[CK_RECENT_CALLS];
static uint64_t idle_joins;

ck_order *ck_engine(void) {
    static ck_order *order;
    if (order == NULL) {
        order = ck_order_create();
        ck_order_start(order, CK_HOST, CK_HOST);
        ck_order_start(order, CK_COMMON, CK_COMMON);
        ck_order_rest(order, CK_COMMON);
    }
    return order;
}

bool ck_timelines_are_settled(void) {
    return unfinished.root == NULL;
}

bool ck_timelines_overlap(const ck_access *earlier, const ck_access *later) {
    const ck_call_time *call = &recent_calls[earlier->operation % CK_RECENT_CALLS];
    const bool began_with_number = later->actor != CK_BY_DEFERRED && later->operation != 0;
    return began_with_number && call->operation == earlier->operation &&
           (int64_t)later->operation <= call->until;
}

uint64_t ck_timelines_idle_joins(void) {
    return idle_joins;
}

void ck_timelines_see(const ck_event *event) {
    if (event->kind == CK_BEGIN) {
        ck_index_get(&unfinished, event->timeline, sizeof(ck_timeline));
        ck_order_begin(ck_engine(), event->timeline);
    } else if (event->kind == CK_END) {
        ck_index_remove(&unfinished, event->timeline);
        ck_order_end(ck_engine(), event->timeline);
    } else if (event->kind == CK_JOIN) {
        idle_joins += !ck_order_join(ck_engine(), event->join.before, event->join.after);
    } else if (event->kind == CK_START) {
        ck_order_start(ck_engine(), event->start.timeline, event->start.thread);
    } else if (event->kind == CK_REST) {
        ck_order_rest(ck_engine(), event->timeline);
    } else if (event->kind == CK_CALL) {
        recent_calls[event->call.operation % CK_RECENT_CALLS] = event->call;
    } else if (event->kind == CK_DOUBT) {
        ck_order_doubt(ck_engine(), event->timeline);
    }
}
