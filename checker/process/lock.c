#include "checker/process/lock.h"

#include "offload/timer.h"

#include <pthread.h>
#include <signal.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_ignoring;
static _Thread_local volatile bool is_mine;

void ck_lock(void) {
    is_mine = true;
    pthread_mutex_lock(&lock);
}

void ck_unlock(void) {
    pthread_mutex_unlock(&lock);
    is_mine = false;
}

bool ck_lock_is_mine(void) {
    return is_mine;
}

bool ck_lock_within(double seconds) {
    const struct timespec deadline = sd_timespec(sd_seconds() + seconds);
    const bool has_it = pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &deadline) == 0;
    is_mine |= has_it;
    return has_it;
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
    return started;
}
