#include "checker/sources/tasks/pace.h"

#include "checker/engine/index.h"
#include "checker/process/lock.h"
#include "checker/sources/cuda/calls.h"
#include "offload/shake.h"
#include "offload/timer.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

enum {
    AWAITED_VISITS = 3,
    HELD_VISITS = 4, // and then the 8th, the 16th and so on
    LONGEST_BACKLOG = 16,
};

static const double start_seconds = 2; // that a device may need for its first construct
static const double least_patience_seconds = 0.02;
static const double longest_inline_seconds = 0.02;
static const double poll_seconds = 1e-4;
static const double first_holds_seconds = 0.5;
static const double share_of_time_held = 0.25;

typedef struct {
    uint64_t site;
    uint64_t visits;
    int unaided_ends;
    bool has_timed_out;
    bool is_slow;
    bool uses_host_runtime; // so its teams would have other sizes on its creator's thread
} habit;

typedef struct {
    uint64_t ticket;
    sem_t has_run;
} waiter;

static ck_index habits;
static ck_index waiters;
static double patience_seconds = 0.5; // halved at each time-out
static _Thread_local uint64_t runtime_calls;

void ck_pace_see_runtime_call(void) {
    runtime_calls++;
}

static habit *habit_of(int site) {
    return ck_index_get(&habits, site, sizeof(habit));
}

static void time_out(habit *own) {
    own->has_timed_out = true;
    if (patience_seconds > least_patience_seconds) {
        patience_seconds /= 2;
    }
}

// The checker stays in the round that holds libraries, and draws this delay from it too.
static double delay_for(uint64_t visit) {
    static double first_time;
    static double held_seconds;
    if (!sd_shake_current().enabled || (visit > HELD_VISITS && (visit & (visit - 1)) != 0)) {
        return 0;
    }
    first_time = first_time != 0 ? first_time : sd_seconds();
    const double earned = share_of_time_held * (sd_seconds() - first_time);
    if (held_seconds > earned + (visit == 1 ? first_holds_seconds : first_holds_seconds / 4)) {
        return 0;
    }
    const double delay = sd_shake_delay(SD_HOLD_LIBRARY);
    held_seconds += delay;
    return delay;
}

static ck_unfinished unfinished_siblings(void) {
    return ck_siblings_unfinished(ck_job_now()->dependent_children);
}

// Each construct that is handed over keeps the next from running inline, and the creator may stay
// ahead for ever.
static void let_backlog_drain(habit *own) {
    const ck_unfinished backlog = unfinished_siblings();
    if (backlog.all < LONGEST_BACKLOG || backlog.constructs < backlog.all) {
        return;
    }
    const double deadline = sd_seconds() + patience_seconds;
    while (unfinished_siblings().all > 0 && sd_seconds() < deadline) {
        ck_pause(poll_seconds);
    }
    if (unfinished_siblings().all > 0) {
        time_out(own);
    }
}

// The construct's own dependences are not yet known, so any sibling with some may be in its way.
ck_plan ck_pace_plan(int site) {
    habit *own = habit_of(site);
    const double delay = delay_for(++own->visits);
    if (delay > 0) {
        return (ck_plan){CK_HELD_BACK, site, delay};
    }
    if (!own->has_timed_out && own->unaided_ends < AWAITED_VISITS) {
        return (ck_plan){CK_AWAITED, site};
    }
    if (own->has_timed_out || own->is_slow) {
        return (ck_plan){CK_LEFT_ALONE, site};
    }
    // LLVM's host runtime may abort when several such regions run at once.
    if (own->uses_host_runtime) {
        return (ck_plan){CK_AWAITED, site};
    }
    let_backlog_drain(own);
    return (ck_plan){unfinished_siblings().all == 0 ? CK_INLINE : CK_LEFT_ALONE, site};
}

void ck_pace_submit(ck_plan *plan, const ck_dependences *list) {
    if (plan->pace != CK_AWAITED) {
        return;
    }
    let_backlog_drain(habit_of(plan->site));
    if (ck_siblings_block(ck_job_now()->dependent_children, list)) {
        plan->pace = CK_LEFT_ALONE;
        return;
    }
    plan->ticket = ck_new_numbers(1);
    waiter *own = ck_index_get(&waiters, plan->ticket, sizeof *own);
    sem_init(&own->has_run, 0, 0);
}

void ck_pace_await(ck_plan plan) {
    if (plan.pace != CK_AWAITED) {
        return;
    }
    waiter *own = ck_index_find(&waiters, plan.ticket);
    const double seconds = ck_offloading_has_begun() ? patience_seconds : start_seconds;
    const struct timespec deadline = sd_timespec(sd_seconds() + seconds);
    ck_unlock();
    const int status = TEMP_FAILURE_RETRY(sem_clockwait(&own->has_run, CLOCK_MONOTONIC, &deadline));
    ck_lock();
    sem_destroy(&own->has_run);
    ck_index_remove(&waiters, plan.ticket);
    if (status == 0) {
        habit_of(plan.site)->unaided_ends++;
    } else {
        time_out(habit_of(plan.site));
    }
}

// The runtime makes its device's context current, which the creator must not notice.
void ck_pace_run(ck_plan plan, ck_job *job, void (*code)(void *), void *argument) {
    void *context = NULL;
    if (plan.pace == CK_HELD_BACK) {
        ck_pause(plan.delay);
    } else if (plan.pace == CK_INLINE) {
        (void)CK_CUDA(cuCtxGetCurrent, &context);
    }
    const double start = sd_seconds();
    const uint64_t calls_before = runtime_calls;
    ck_job_run(job, code, argument);
    habit *own = habit_of(plan.site);
    own->is_slow = sd_seconds() - start > longest_inline_seconds;
    own->uses_host_runtime |= runtime_calls != calls_before;
    if (context != NULL) {
        (void)CK_CUDA(cuCtxSetCurrent, context);
    }
    // The caller ends the job before the waiter can have the lock.
    waiter *creator = plan.pace == CK_AWAITED ? ck_index_find(&waiters, plan.ticket) : NULL;
    if (creator != NULL) {
        sem_post(&creator->has_run);
    }
}
