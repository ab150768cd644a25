// C11's threads, which don't pass through POSIX's routines.
#include "suites/hazards/variants/task_support.h"

#include <threads.h>

static thrd_t other;
static mtx_t mutexes[2];
static cnd_t condition;
static once_flag once = ONCE_FLAG_INIT;

static int run(void *code) {
    ((void (*)(void))code)();
    reach(1);
    return 0;
}

// Returns when the other thread has run the code.
static void run_beside(void (*code)(void)) {
    write_as(2);
    thrd_create(&other, run, (void *)code);
    await(1);
}

static void write_plainly(void) {
    write_as(0);
}

SCENARIO(c11_thread_is_not_joined) {
    run_beside(write_plainly);
    if (!faulty) {
        thrd_join(other, NULL);
    }
    read_as(1); // streams-unordered
}

static void write_under_mutex(void) {
    mtx_lock(&mutexes[0]);
    write_as(0);
    mtx_unlock(&mutexes[0]);
}

SCENARIO(two_c11_mutexes) {
    mtx_init(&mutexes[0], mtx_plain);
    mtx_init(&mutexes[1], mtx_plain);
    run_beside(write_under_mutex);
    mtx_trylock(&mutexes[faulty]);
    read_as(1); // streams-unordered
    mtx_unlock(&mutexes[faulty]);
}

static void write_once(void) {
    call_once(&once, write_plainly);
}

SCENARIO(c11_once_is_not_called) {
    run_beside(write_once);
    if (!faulty) {
        write_once();
    }
    read_as(1); // streams-unordered
}

static int write_and_signal(void *unused) {
    (void)unused;
    if (!faulty) {
        write_as(0);
    }
    mtx_lock(&mutexes[0]);
    x = 1;
    cnd_signal(&condition);
    mtx_unlock(&mutexes[0]);
    if (faulty) {
        write_as(0);
    }
    reach(1);
    return 0;
}

SCENARIO(c11_signal_comes_before_the_write) {
    mtx_init(&mutexes[0], mtx_plain);
    cnd_init(&condition);
    mtx_lock(&mutexes[0]);
    thrd_create(&other, write_and_signal, NULL);
    while (x == 0) {
        cnd_wait(&condition, &mutexes[0]);
    }
    mtx_unlock(&mutexes[0]);
    await(1);
    read_as(1); // streams-unordered
}
