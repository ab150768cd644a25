#include "checker/analyses/timelines.h"

#include "checker/engine/index.h"

static ck_index unfinished;

ck_order *ck_engine(void) {
    static ck_order *order;
    if (order == NULL) {
        order = ck_order_create();
        ck_order_begin(order, CK_HOST);
    }
    return order;
}

bool ck_timelines_are_settled(void) {
    return unfinished.root == NULL;
}

void ck_timelines_see(const ck_event *event) {
    if (event->kind == CK_BEGIN) {
        ck_index_get(&unfinished, event->timeline, sizeof(ck_timeline));
        ck_order_begin(ck_engine(), event->timeline);
    } else if (event->kind == CK_END) {
        ck_index_remove(&unfinished, event->timeline);
        ck_order_end(ck_engine(), event->timeline);
    } else if (event->kind == CK_JOIN) {
        ck_order_join(ck_engine(), event->join.before, event->join.after);
    } else if (event->kind == CK_DOUBT) {
        ck_order_doubt(ck_engine(), event->timeline);
    }
}
