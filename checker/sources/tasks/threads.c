// The making and joining of the threads of C11 and POSIX, on which C++'s rest too.
#include "checker/sources/tasks/threads.h"

#include "checker/process/lock.h"
#include "checker/sources/tasks/locks.h"
#include "checker/sources/tasks/stacks.h"
#include "checker/sources/tasks/teams.h"
#include "checker/sources/tasks/thread_locks.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

typedef struct {
    void *code;
    void *argument;
    ck_job *job;
} launch;

static struct {
    __typeof__(&pthread_create) create;
    __typeof__(&pthread_join) join;
    __typeof__(&pthread_tryjoin_np) try_join;
    __typeof__(&pthread_timedjoin_np) timed_join;
    __typeof__(&pthread_clockjoin_np) clock_join;
    __typeof__(&thrd_create) c11_create;
    __typeof__(&thrd_join) c11_join;
} real;

static pthread_key_t at_thread_exit;

static void free_job(ck_job *job) {
    ck_company_end();
    ck_team_dissolve(job);
    ck_job_discard(job);
}

// A key's destructor runs after those of C++'s thread-local objects, however the thread ends.
static void end_thread(void *job) {
    if (!ck_is_in_program() || ck_job_now() != job) {
        return;
    }
    ck_release_at((int64_t)pthread_self());
    ck_lock();
    ck_job_leave();
    ck_stack_forget_below(NULL);
    free_job(job);
    ck_unlock();
}

static launch begin_thread(launch *given) {
    const launch own = *given;
    ck_lock();
    free(given);
    ck_job_enter(own.job);
    pthread_setspecific(at_thread_exit, own.job);
    ck_unlock();
    errno = 0;
    return own;
}

static void *run_thread(void *argument) {
    const launch own = begin_thread(argument);
    return ((void *(*)(void *))own.code)(own.argument);
}

static int run_c11_thread(void *argument) {
    const launch own = begin_thread(argument);
    return ((thrd_start_t)own.code)(own.argument);
}

// NULL for a thread that is not the program's own.
static launch *prepare(const void *caller, void *code, void *argument) {
    if (!ck_is_in_program() || ck_is_allocators(caller)) {
        return NULL;
    }
    ck_lock();
    ck_company_begin();
    ck_job *job = ck_job_create((ck_origin){ck_task_now().timeline, ck_creator_of(NULL)});
    ck_team_found(job);
    launch *own = CK_NEW(launch);
    *own = (launch){code, argument, job};
    ck_unlock();
    return own;
}

static int created(launch *own, int status) {
    if (status != 0) {
        ck_lock();
        free_job(own->job);
        free(own);
        ck_unlock();
    }
    return status;
}

static int create(pthread_t *thread, const pthread_attr_t *attributes, void *(*code)(void *),
                  void *argument) {
    launch *own = prepare(__builtin_return_address(0), code, argument);
    return own != NULL ? created(own, real.create(thread, attributes, run_thread, own))
                       : real.create(thread, attributes, code, argument);
}

static int c11_create(thrd_t *thread, thrd_start_t code, void *argument) {
    launch *own = prepare(__builtin_return_address(0), code, argument);
    return own != NULL ? created(own, real.c11_create(thread, run_c11_thread, own))
                       : real.c11_create(thread, code, argument);
}

static int joined(pthread_t thread, int status) {
    if (status == 0) {
        ck_acquire_at((int64_t)thread);
    }
    return status;
}

static int join(pthread_t thread, void **result) {
    return joined(thread, real.join(thread, result));
}

static int try_join(pthread_t thread, void **result) {
    return joined(thread, real.try_join(thread, result));
}

static int timed_join(pthread_t thread, void **result, const struct timespec *deadline) {
    return joined(thread, real.timed_join(thread, result, deadline));
}

static int clock_join(pthread_t thread, void **result, clockid_t clock,
                      const struct timespec *deadline) {
    return joined(thread, real.clock_join(thread, result, clock, deadline));
}

static int c11_join(thrd_t thread, int *result) {
    return joined(thread, real.c11_join(thread, result));
}

static const ck_wrapper wrappers[] = {
    {"pthread_create", create, &real.create},
    {"pthread_join", join, &real.join},
    {"pthread_tryjoin_np", try_join, &real.try_join},
    {"pthread_timedjoin_np", timed_join, &real.timed_join},
    {"pthread_clockjoin_np", clock_join, &real.clock_join},
    {"thrd_create", c11_create, &real.c11_create},
    {"thrd_join", c11_join, &real.c11_join},
    {0},
};

static bool is_of_threads(const char *name) {
    static const char *const starts[] = {"pthread_", "sem_", "__cxa_guard_", "thrd_",
                                         "mtx_",     "cnd_", "call_once"};
    bool found = false;
    for (size_t i = 0; i < sizeof starts / sizeof *starts && !found; i++) {
        found = strncmp(name, starts[i], strlen(starts[i])) == 0;
    }
    return found;
}

static const ck_wrapper *wrapper_for(const char *name) {
    const ck_wrapper *const tables[] = {wrappers, ck_thread_lock_wrappers};
    const bool may_have = is_of_threads(name);
    for (size_t i = 0; may_have && i < sizeof tables / sizeof *tables; i++) {
        for (const ck_wrapper *row = tables[i]; row->name != NULL; row++) {
            if (strcmp(row->name, name) == 0) {
                return row;
            }
        }
    }
    return NULL;
}

bool ck_threads_may_want(const char *name) {
    return wrapper_for(name) != NULL;
}

// A wrapper serves one definition of its routine.
void *ck_threads_replacement(const char *name, void *definition) {
    const ck_wrapper *row = wrapper_for(name);
    void **known = row->real;
    *known = *known != NULL ? *known : definition;
    return *known == definition ? row->wrapper : NULL;
}

void ck_threads_start_anew(bool is_checked) {
    static bool has_started;
    ck_locks_start_anew(is_checked);
    if (!has_started) {
        has_started = true;
        pthread_key_create(&at_thread_exit, end_thread);
        ck_thread_locks_start();
        ck_job *first = ck_job_create((ck_origin){CK_HOST, .is_undeferred = true});
        ck_team_found(first);
        ck_job_enter(first);
    }
}
