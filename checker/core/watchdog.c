#include "checker/core/watchdog.h"

#include "checker/core/dispatch.h"
#include "checker/core/log.h"
#include "checker/core/settings.h"
#include "checker/core/sites.h"
#include "checker/core/streams.h"
#include "checker/order/memory.h"
#include "offload/timer.h"

#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

static const double tick_seconds = 0.25;
// Time for the other ranks to report, before the launcher hears of an exit and ends them.
static const double grace_seconds = 2;

enum {
    MOST_LISTED = 8 // of a stream's pending accesses
};

typedef struct {
    int id;
    const ck_routine *inside;
    const ck_routine *last;
} thread_record;

static CK_LIST(thread_record) threads;
static _Thread_local int own_number = -1;
static uint64_t progress;
static bool polled;

static void *sampled_frames[CK_MOST_FRAMES];
static atomic_int sampled_count;

static void sample_stack(int signal) {
    (void)signal;
    sampled_count = backtrace(sampled_frames, CK_MOST_FRAMES);
}

static void report_thread(const thread_record *thread) {
    sampled_count = 0;
    if (tgkill(getpid(), thread->id, SIGRTMAX) != 0) {
        return;
    }
    const double deadline = sd_seconds() + tick_seconds;
    while (sampled_count == 0 && sd_seconds() < deadline) {
        sched_yield();
    }
    const char *name = thread->inside != NULL ? thread->inside->name : thread->last->name;
    const int site = ck_site_logged(ck_site_from(name, NULL, sampled_frames, sampled_count));
    ck_log("stuck\t%d\t%d\t%d", site, thread->inside != NULL, thread->id == getpid());
}

static void report_pending(int stream) {
    const ck_accesses pending = ck_pending_on(stream);
    for (int i = 0; i < pending.count && i < MOST_LISTED; i++) {
        ck_log("pending\t%d\t%d", ck_site_logged(pending.items[i].site), stream);
    }
}

static _Noreturn void end_in_a_hang(void) {
    void *warm_up[1];
    backtrace(warm_up, 1); // its first call loads a library, which a signal handler must not
    sigaction(SIGRTMAX, &(struct sigaction){.sa_handler = sample_stack, .sa_flags = SA_RESTART},
              NULL);
    for (int i = 0; i < threads.count; i++) {
        report_thread(&threads.items[i]);
    }
    for (int stream = 0; stream < ck_stream_count(); stream++) {
        report_pending(stream);
    }
    ck_dispatch_finish();
    sd_sleep_until(sd_seconds() + grace_seconds);
    _Exit(1);
}

// The processes of a job share two files. One grows while any of them makes progress, and the other
// once any has found the job hung. Opening them anew lets a network file system show that.
static off_t shared_count(const char *name, bool increase) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", ck_options.folder, name);
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    struct stat status = {0};
    if (file >= 0) {
        if (!increase || write(file, ".", 1) == 1) {
            fstat(file, &status);
        }
        close(file);
    }
    return status.st_size;
}

// A process that is in none of the watched calls is taken to be computing.
static bool is_waiting(void) {
    bool waiting = polled;
    for (int i = 0; i < threads.count; i++) {
        waiting |= threads.items[i].inside != NULL;
    }
    return waiting;
}

static void *watch(void *unused) {
    uint64_t own_progress = 0;
    off_t job_progress = 0;
    double quiet_since = sd_seconds();
    // Long limits need no fine ticks, and many ranks would load the file system.
    const double tick = ck_options.hang_seconds > 30 ? 4 * tick_seconds : tick_seconds;
    while (true) {
        sd_sleep_until(sd_seconds() + tick);
        ck_lock();
        const bool advanced = progress != own_progress;
        const bool waiting = is_waiting();
        own_progress = progress;
        polled = false;
        ck_unlock();

        const off_t count = shared_count("progress", advanced);
        if (count != job_progress) {
            job_progress = count;
            quiet_since = sd_seconds();
        }
        const bool hung = waiting && sd_seconds() - quiet_since > ck_options.hang_seconds;
        if (shared_count("hung", hung) > 0) {
            ck_lock();
            end_in_a_hang();
        }
    }
    return unused;
}

// The program's signals must not land on this thread.
static void start_watching(void) {
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, watch, NULL) != 0) {
        ck_log("limit\twatchdog");
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static int number_this_thread(void) {
    for (int i = 0; i < threads.count; i++) {
        if (tgkill(getpid(), threads.items[i].id, 0) != 0) {
            threads.items[i] = (thread_record){.id = gettid()};
            return i;
        }
    }
    CK_APPEND(threads, ((thread_record){.id = gettid()}));
    if (threads.count == 1) {
        start_watching();
    }
    return threads.count - 1;
}

const ck_routine *ck_watchdog_enter(const ck_routine *routine) {
    if (own_number < 0) {
        own_number = number_this_thread();
    }
    thread_record *thread = &threads.items[own_number];
    const ck_routine *outer = thread->inside;
    thread->inside = routine->runs_program ? NULL : routine;
    thread->last = routine;
    polled |= routine->polls;
    progress += !routine->polls;
    return outer;
}

void ck_watchdog_leave(const ck_routine *outer) {
    thread_record *thread = &threads.items[own_number];
    progress += thread->inside != NULL && !thread->inside->polls;
    thread->inside = outer;
}
