#include "checker/sources/tasks/constructs.h"

#include "checker/engine/index.h"
#include "checker/interpose/modules.h"
#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "checker/sources/host/guards.h"
#include "offload/shake.h"
#include "offload/timer.h"

#include <unistd.h>

typedef struct {
    uint64_t site;
    uint64_t runs;
} line;

static pid_t process; // that has made constructs

// OpenMP promises that all tasks are complete by the time that the program exits, but LLVM's
// runtime takes its devices down without waiting. What a construct touches is known once it has
// run.
static void let_constructs_end(void) {
    if (process != getpid() || ck_lock_is_mine() || ck_operation_now() != NULL) {
        return;
    }
    ck_lock();
    const double deadline = sd_seconds() + CK_LONGEST_EXIT_SECONDS;
    while (ck_unfinished_constructs() > 0 && sd_seconds() < deadline) {
        ck_pause(1e-3);
    }
    ck_unlock();
}

ck_job *ck_construct_create(int site, ck_dependences list) {
    if (process == 0) {
        process = getpid();
        (void)CK_UNLOCKED(atexit(let_constructs_end));
    }
    ck_job *job = ck_job_create_construct(site);
    ck_job_depend(job, list);
    return job;
}

void ck_construct_guard(const ck_job *job, ck_range words) {
    if (job->origin.is_undeferred) {
        return;
    }
    const ck_access access = {.timeline = job->task.timeline,
                              .operation = job->task.number,
                              .site = job->task.site,
                              .mode = CK_MAY_USE,
                              .actor = CK_BY_DEFERRED};
    const int64_t count = ck_range_size(words) / (int64_t)sizeof(int64_t);
    ck_guard_for_construct(&access, ck_address(words.start), count);
}

// The checker stays in the round that holds libraries, and draws this delay from it too.
static void hold_back(int site) {
    static ck_index lines;
    const uint64_t runs = ++((line *)ck_index_get(&lines, site, sizeof(line)))->runs;
    if (runs <= CK_HELD_CONSTRUCTS || (runs & (runs - 1)) == 0) {
        ck_pause(sd_shake_delay(SD_HOLD_LIBRARY));
    }
}

void ck_construct_run(ck_job *job, void (*code)(void *), void *argument) {
    if (sd_shake_current().enabled) {
        hold_back(job->task.site);
    }
    ck_job_run(job, code, argument);
}

void ck_constructs_finish(void) {
    if (ck_unfinished_constructs() > 0) {
        ck_give_up(CK_ROW_LONGEST_EXIT_SECONDS);
    }
}
