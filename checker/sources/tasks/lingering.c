#include "checker/sources/tasks/lingering.h"

#include "checker/engine/index.h"
#include "offload/timer.h"

static const double linger_seconds = 0.02;

static int lingers_left = 16;
static double last_thread_time;

void ck_lingering_see_thread(void) {
    ck_operations_time();
    last_thread_time = sd_seconds();
}

// Most programs have idle threads, so the main thread lingers only for one that is just starting.
void ck_linger_if_due(ck_operation *operation) {
    static ck_index visited;
    if (!operation->is_timed || lingers_left == 0 || ck_index_find(&visited, operation->site)) {
        return;
    }
    const ck_timeline thread = ck_task_now().thread;
    const bool has_company =
        thread == CK_HOST ? sd_seconds() < last_thread_time + linger_seconds : thread != CK_COMMON;
    if (has_company) {
        ck_index_get(&visited, operation->site, sizeof(uint64_t));
        lingers_left--;
        ck_operation_prolong(operation, linger_seconds);
    }
}
