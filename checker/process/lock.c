#include "checker/process/lock.h"

#include "checker/process/handlers.h"
#include "offload/timer.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_ignoring;
static _Thread_local volatile bool is_mine;
static _Atomic int own_threads;
static pid_t owner; // of those
static void (*after_taking)(void);
static void (*after_leaving)(void);

static void begin_taking(void) {
    ck_signals_defer();
    is_mine = true;
}

static void end_holding(void) {
    is_mine = false;
    if (after_leaving != NULL) {
        after_leaving();
    }
    ck_signals_resume();
}

static bool end_taking(int status) {
    if (status != 0) {
        end_holding();
    } else if (after_taking != NULL) {
        after_taking();
    }
    return status == 0;
}

void ck_lock(void) {
    begin_taking();
    end_taking(pthread_mutex_lock(&lock));
}

void ck_unlock(void) {
    pthread_mutex_unlock(&lock);
    end_holding();
}

bool ck_lock_is_mine(void) {
    return is_mine;
}

bool ck_may_lock(void) {
    return !is_mine && ck_handler_now() == NULL;
}

bool ck_lock_within(double seconds) {
    const struct timespec deadline = sd_deadline(sd_seconds() + seconds);
    begin_taking();
    return end_taking(pthread_mutex_timedlock(&lock, &deadline));
}

void ck_lock_listen(void (*taken)(void), void (*left)(void)) {
    after_taking = taken;
    after_leaving = left;
}

void ck_ignore_begin(void) {
    is_ignoring = true;
    ck_unlock();
}

void ck_ignore_end(void) {
    ck_lock();
    is_ignoring = false;
}

bool ck_is_ignoring(void) {
    return is_ignoring;
}

void ck_pause(double seconds) {
    ck_unlock();
    sd_sleep_until(sd_seconds() + seconds);
    ck_lock();
}

bool ck_start_thread(void *(*run)(void *)) {
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&thread, NULL, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    own_threads = (owner == getpid() ? own_threads : 0) + started;
    owner = getpid();
    return started;
}

int ck_own_threads(void) {
    return own_threads;
}
