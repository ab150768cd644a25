#include "checker/process/watchdog.h"
#include "checker/process/handlers.h"

#include "checker/analyses/analyses.h"
#include "checker/engine/memory.h"
#include "checker/ledger/ledger.h"
#include "checker/process/lock.h"
#include "checker/process/log.h"
#include "checker/process/proxies.h"
#include "checker/process/settings.h"
#include "checker/process/sites.h"
#include "offload/timer.h"

#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum {
    UNSHARE_DESCRIPTORS = 2 // CLOSE_RANGE_UNSHARE, which older headers lack
};

static const double tick_seconds = 1e-3 * CK_TICK_MILLISECONDS;

typedef struct {
    int id; // 0 once the thread has ended
    ck_activity inside;
    const char *last;
} thread_record;

static CK_LIST(thread_record) threads;
static CK_LIST(int) free_numbers;
static pid_t watched_process;
static _Thread_local int own_number = -1;
static uint64_t progress;
static bool polled;
static void (*finish_process)(void *unused);

static ck_stack sampled;
static atomic_int sampled_count;

static void sample_stack(int signal) {
    (void)signal;
    sampled_count = backtrace(sampled.frames, CK_MOST_FRAMES);
}

static void report_thread(const thread_record *thread) {
    sampled_count = 0;
    if (thread->id == 0 || syscall(SYS_tgkill, getpid(), thread->id, SIGRTMAX) != 0) {
        return;
    }
    const double deadline = sd_seconds() + tick_seconds;
    while (sampled_count == 0 && sd_seconds() < deadline) {
        sched_yield();
    }
    sampled.count = sampled_count;
    ck_stack_sift(&sampled);
    const bool in_call = thread->inside.name != NULL;
    const int site = ck_site_from(in_call ? thread->inside.name : thread->last, NULL, &sampled);
    ck_log("stuck\t%d\t%d\t%d", ck_site_logged(site), in_call, thread->id == getpid());
}

static void report_pending(void) {
    const ck_conflicts pending = ck_analyses_pending();
    int listed = 0;
    for (int i = 0; i < pending.count && listed < CK_MOST_LISTED; i++) {
        const ck_access *access = pending.items[i].earlier;
        if (access->actor == CK_BY_STREAM) {
            ck_log("pending\t%d\t%" PRIu64, ck_site_logged(access->site), access->timeline);
            listed++;
        }
    }
}

static _Noreturn void end_in_a_hang(void) {
    ck_proxies_ask((ck_request){CK_MAY_CALL_CUDA, finish_process});
    ck_lock();
    sigaction(SIGRTMAX, &(struct sigaction){.sa_handler = sample_stack, .sa_flags = SA_RESTART},
              NULL);
    for (int i = 0; i < threads.count; i++) {
        report_thread(&threads.items[i]);
    }
    report_pending();
    sd_sleep_until(sd_seconds() + CK_HANG_GRACE_SECONDS);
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
        waiting |= threads.items[i].inside.name != NULL;
    }
    return waiting;
}

// After pthread_exit in main, a process ends with the program's last thread.
static bool is_left_alone(void) {
    char status[BUFSIZ] = "";
    const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    const bool is_read = read(file, status, sizeof status - 1) > 0;
    close(file);
    char threads_left[32];
    snprintf(threads_left, sizeof threads_left, "\nThreads:\t%d\n", 1 + ck_own_threads());
    return is_read && strstr(status, "\nState:\tZ") != NULL && strstr(status, threads_left) != NULL;
}

static void exit_as_last_thread(void *unused) {
    (void)unused;
    ck_unlock();
    exit(0);
}

static void *watch(void *unused) {
    uint64_t own_progress = 0;
    off_t job_progress = 0;
    double quiet_since = sd_seconds();
    const double share = ck_options.hang_seconds / CK_TICKS_IN_A_LIMIT;
    const double tick = fmin(fmax(share, tick_seconds), CK_LONGEST_TICK_SECONDS);
    // With descriptors of its own, this thread never takes a number that the program expects.
    // So it leaves all that needs the program's to a proxy.
    syscall(SYS_close_range, 0, UINT_MAX, UNSHARE_DESCRIPTORS);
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
            end_in_a_hang();
        }
        if (is_left_alone()) {
            ck_proxies_ask((ck_request){CK_MAY_CALL_CUDA, exit_as_last_thread});
        }
    }
    return unused;
}

static void free_number(void *unused) {
    (void)unused;
    if (getpid() == watched_process) {
        ck_lock();
        threads.items[own_number] = (thread_record){0};
        CK_APPEND(free_numbers, own_number);
        own_number = -1;
        ck_unlock();
    }
}

static int number_this_thread(void) {
    static pthread_key_t at_thread_exit;
    static bool has_key;
    if (threads.count == 0) {
        watched_process = getpid();
        has_key = pthread_key_create(&at_thread_exit, free_number) == 0;
        if (!ck_start_thread(watch) || !ck_proxies_start()) {
            ck_give_up(CK_ROW_WATCHDOG);
        }
    }
    if (has_key) {
        pthread_setspecific(at_thread_exit, &threads);
    }
    if (free_numbers.count == 0) {
        CK_APPEND(free_numbers, threads.count);
        CK_APPEND(threads, (thread_record){0});
    }
    const int number = free_numbers.items[--free_numbers.count];
    threads.items[number].id = ck_thread_id();
    return number;
}

ck_activity ck_watchdog_enter(ck_activity activity) {
    if (activity.is_incidental && !ck_watchdog_is_running()) {
        return (ck_activity){0};
    }
    if (own_number < 0) {
        own_number = number_this_thread();
    }
    thread_record *thread = &threads.items[own_number];
    const ck_activity outer = thread->inside;
    thread->inside = activity.runs_program ? (ck_activity){0} : activity;
    thread->last = activity.name;
    polled |= activity.polls;
    progress += !activity.polls;
    return outer;
}

void ck_watchdog_leave(ck_activity outer) {
    if (own_number < 0) {
        return;
    }
    thread_record *thread = &threads.items[own_number];
    progress += thread->inside.name != NULL && !thread->inside.polls;
    thread->inside = outer;
}

void ck_watchdog_before_the_end(void (*finish)(void *unused)) {
    finish_process = finish;
}

bool ck_watchdog_is_running(void) {
    return threads.count > 0;
}
