#include "checker/sources/tasks/thread_locks.h"

#include "checker/interpose/modules.h"
#include "checker/sources/tasks/locks.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

typedef const struct timespec *deadline;

#if !__GLIBC_PREREQ(2, 30)
// The program may be built with a newer C library than the checker is.
int pthread_mutex_clocklock(pthread_mutex_t *, clockid_t, deadline);
int pthread_rwlock_clockrdlock(pthread_rwlock_t *, clockid_t, deadline);
int pthread_rwlock_clockwrlock(pthread_rwlock_t *, clockid_t, deadline);
int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t, deadline);
int sem_clockwait(sem_t *, clockid_t, deadline);
#endif

static ck_range allocator;

void ck_thread_locks_start(void) {
    const ck_module *module = ck_module_at(ck_find_function("malloc"));
    if (module != NULL && module->owner == CK_OF_PROGRAM) {
        allocator = module->range;
    }
}

bool ck_is_allocators(const void *code) {
    return allocator.start <= (int64_t)code && (int64_t)code < allocator.end;
}

#define CALLER __builtin_return_address(0)

static void release(const void *caller, const volatile void *object) {
    if (!ck_is_allocators(caller)) {
        ck_release_at((int64_t)object);
    }
}

static void acquire(const void *caller, const volatile void *object) {
    if (!ck_is_allocators(caller)) {
        ck_acquire_at((int64_t)object);
    }
}

static int took(const void *caller, const volatile void *object, int status) {
    if (status == 0 || status == EOWNERDEAD) {
        acquire(caller, object);
    }
    return status;
}

// Readers release to a mark of their own, which only writers acquire.
static const void *readers_of(const pthread_rwlock_t *lock) {
    return (const int *)lock + 1;
}

static int took_to_write(const void *caller, const pthread_rwlock_t *lock, int status) {
    return took(caller, readers_of(lock), took(caller, lock, status));
}

// The mutex is held again however the wait has ended.
static int woke(const void *caller, const void *condition, const void *mutex, int status) {
    acquire(caller, mutex);
    return took(caller, condition, status);
}

// A wrapper has the name of its routine with `own_` ahead, and calls the one with `real_`.
#define WRAPPER(name, ...)                                                                         \
    static __typeof__(&(name)) real_##name;                                                        \
    static int own_##name(__VA_ARGS__)

#define TAKES(name, type, then)                                                                    \
    WRAPPER(name, __typeof__(type) *object) {                                                      \
        return then(CALLER, object, real_##name(object));                                          \
    }

#define TAKES_BY_DEADLINE(timed, clocked, type, then)                                              \
    WRAPPER(timed, __typeof__(type) *object, deadline time) {                                      \
        return then(CALLER, object, real_##timed(object, time));                                   \
    }                                                                                              \
    WRAPPER(clocked, __typeof__(type) *object, clockid_t clock, deadline time) {                   \
        return then(CALLER, object, real_##clocked(object, clock, time));                          \
    }

#define GIVES(name, type)                                                                          \
    WRAPPER(name, __typeof__(type) *object) {                                                      \
        release(CALLER, object);                                                                   \
        return real_##name(object);                                                                \
    }

// clang-format off
TAKES(pthread_mutex_lock, pthread_mutex_t, took)
TAKES(pthread_mutex_trylock, pthread_mutex_t, took)
TAKES_BY_DEADLINE(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, took)
GIVES(pthread_mutex_unlock, pthread_mutex_t)
TAKES(pthread_spin_lock, pthread_spinlock_t, took)
TAKES(pthread_spin_trylock, pthread_spinlock_t, took)
GIVES(pthread_spin_unlock, pthread_spinlock_t)
TAKES(pthread_rwlock_rdlock, pthread_rwlock_t, took)
TAKES(pthread_rwlock_tryrdlock, pthread_rwlock_t, took)
TAKES_BY_DEADLINE(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t, took)
TAKES(pthread_rwlock_wrlock, pthread_rwlock_t, took_to_write)
TAKES(pthread_rwlock_trywrlock, pthread_rwlock_t, took_to_write)
TAKES_BY_DEADLINE(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t,
                  took_to_write)
TAKES(sem_wait, sem_t, took)
TAKES(sem_trywait, sem_t, took)
TAKES_BY_DEADLINE(sem_timedwait, sem_clockwait, sem_t, took)
GIVES(sem_post, sem_t)
GIVES(pthread_cond_signal, pthread_cond_t)
GIVES(pthread_cond_broadcast, pthread_cond_t)
TAKES(mtx_lock, mtx_t, took)
TAKES(mtx_trylock, mtx_t, took)
GIVES(mtx_unlock, mtx_t)
GIVES(cnd_signal, cnd_t)
GIVES(cnd_broadcast, cnd_t)
// clang-format on

_Static_assert(thrd_success == 0, "C11's routines succeed as POSIX's do");

WRAPPER(mtx_timedlock, mtx_t *mutex, deadline time) {
    return took(CALLER, mutex, real_mtx_timedlock(mutex, time));
}

WRAPPER(cnd_wait, cnd_t *condition, mtx_t *mutex) {
    release(CALLER, mutex);
    return woke(CALLER, condition, mutex, real_cnd_wait(condition, mutex));
}

WRAPPER(cnd_timedwait, cnd_t *condition, mtx_t *mutex, deadline time) {
    release(CALLER, mutex);
    return woke(CALLER, condition, mutex, real_cnd_timedwait(condition, mutex, time));
}

WRAPPER(pthread_rwlock_unlock, pthread_rwlock_t *lock) {
    release(CALLER, lock->__data.__cur_writer != 0 ? lock : readers_of(lock));
    return real_pthread_rwlock_unlock(lock);
}

WRAPPER(pthread_cond_wait, pthread_cond_t *condition, pthread_mutex_t *mutex) {
    release(CALLER, mutex);
    return woke(CALLER, condition, mutex, real_pthread_cond_wait(condition, mutex));
}

WRAPPER(pthread_cond_timedwait, pthread_cond_t *condition, pthread_mutex_t *mutex, deadline time) {
    release(CALLER, mutex);
    return woke(CALLER, condition, mutex, real_pthread_cond_timedwait(condition, mutex, time));
}

WRAPPER(pthread_cond_clockwait, pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
        deadline time) {
    release(CALLER, mutex);
    const int status = real_pthread_cond_clockwait(condition, mutex, clock, time);
    return woke(CALLER, condition, mutex, status);
}

WRAPPER(pthread_barrier_wait, pthread_barrier_t *barrier) {
    release(CALLER, barrier);
    const int status = real_pthread_barrier_wait(barrier);
    acquire(CALLER, barrier);
    return status;
}

typedef struct {
    void *control;
    void (*code)(void);
} once_call;

static _Thread_local once_call next_once;

static void run_once(void) {
    const once_call own = next_once;
    own.code();
    ck_release_at((int64_t)own.control);
}

// The allocator's call may come while the checker is in here for another.
WRAPPER(pthread_once, pthread_once_t *control, void (*code)(void)) {
    if (ck_is_allocators(CALLER) || !ck_is_in_program()) {
        return real_pthread_once(control, code);
    }
    next_once = (once_call){control, code};
    return took(CALLER, control, real_pthread_once(control, run_once));
}

static __typeof__(&call_once) real_call_once;

static void own_call_once(once_flag *flag, void (*code)(void)) {
    if (ck_is_allocators(CALLER) || !ck_is_in_program()) {
        real_call_once(flag, code);
        return;
    }
    next_once = (once_call){flag, code};
    real_call_once(flag, run_once);
    acquire(CALLER, flag);
}

static void (*real_guard_release)(void *);

// This ends the making of a static variable in C++. Its later users test the guard without a call.
static void own_guard_release(void *guard) {
    if (!ck_is_allocators(CALLER)) {
        ck_release_to_all();
    }
    real_guard_release(guard);
}

#define ROW(name) {#name, own_##name, &real_##name}

const ck_wrapper ck_thread_lock_wrappers[] = {
    ROW(pthread_mutex_lock),
    ROW(pthread_mutex_trylock),
    ROW(pthread_mutex_timedlock),
    ROW(pthread_mutex_clocklock),
    ROW(pthread_mutex_unlock),
    ROW(pthread_spin_lock),
    ROW(pthread_spin_trylock),
    ROW(pthread_spin_unlock),
    ROW(pthread_rwlock_rdlock),
    ROW(pthread_rwlock_tryrdlock),
    ROW(pthread_rwlock_timedrdlock),
    ROW(pthread_rwlock_clockrdlock),
    ROW(pthread_rwlock_wrlock),
    ROW(pthread_rwlock_trywrlock),
    ROW(pthread_rwlock_timedwrlock),
    ROW(pthread_rwlock_clockwrlock),
    ROW(pthread_rwlock_unlock),
    ROW(sem_wait),
    ROW(sem_trywait),
    ROW(sem_timedwait),
    ROW(sem_clockwait),
    ROW(sem_post),
    ROW(pthread_cond_signal),
    ROW(pthread_cond_broadcast),
    ROW(pthread_cond_wait),
    ROW(pthread_cond_timedwait),
    ROW(pthread_cond_clockwait),
    ROW(pthread_barrier_wait),
    ROW(pthread_once),
    ROW(mtx_lock),
    ROW(mtx_trylock),
    ROW(mtx_timedlock),
    ROW(mtx_unlock),
    ROW(cnd_signal),
    ROW(cnd_broadcast),
    ROW(cnd_wait),
    ROW(cnd_timedwait),
    ROW(call_once),
    {"__cxa_guard_release", own_guard_release, &real_guard_release},
    {0},
};
