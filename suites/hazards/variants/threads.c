// POSIX threads.
#include "suites/hazards/variants/task_support.h"

#include <pthread.h>
#include <semaphore.h>

static pthread_t other;
static pthread_mutex_t mutexes[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_spinlock_t spin_lock;
static pthread_barrier_t barrier;
static sem_t semaphore;

static void *run(void *code) {
    ((void (*)(void))code)();
    reach(1);
    return NULL;
}

// Returns when the other thread has run the code.
static void run_beside(void (*code)(void)) {
    write_as(2);
    pthread_create(&other, NULL, run, (void *)code);
    await(1);
}

static void write_plainly(void) {
    write_as(0);
}

SCENARIO(thread_is_not_joined) {
    run_beside(write_plainly);
    if (!faulty) {
        pthread_join(other, NULL);
    }
    read_as(1); // streams-unordered
}

static void queue_and_perhaps_wait(void) {
    queue_write(blas[0]);
    if (!faulty) {
        cudaStreamSynchronize(streams[0]);
    }
}

SCENARIO(joining_waits_for_no_stream) {
    run_beside(queue_and_perhaps_wait);
    pthread_join(other, NULL);
    read_as(1); // streams-unordered
}

static void write_under_mutex(void) {
    pthread_mutex_lock(&mutexes[0]);
    write_as(0);
    pthread_mutex_unlock(&mutexes[0]);
}

SCENARIO(two_mutexes) {
    run_beside(write_under_mutex);
    pthread_mutex_lock(&mutexes[faulty]);
    read_as(1); // streams-unordered
    pthread_mutex_unlock(&mutexes[faulty]);
}

static void *relay(void *unused) {
    await(1);
    for (int i = faulty; i < 2; i++) {
        pthread_mutex_lock(&mutexes[i]);
        pthread_mutex_unlock(&mutexes[i]);
    }
    reach(2);
    return unused;
}

SCENARIO(order_passes_through_a_third_thread) {
    pthread_t third;
    pthread_create(&third, NULL, relay, NULL);
    run_beside(write_under_mutex);
    await(2);
    pthread_mutex_lock(&mutexes[1]);
    read_as(1); // streams-unordered
    pthread_mutex_unlock(&mutexes[1]);
}

static void write_under_rwlock(void) {
    (faulty ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&rwlock);
    write_as(0);
    pthread_rwlock_unlock(&rwlock);
}

SCENARIO(write_under_a_readers_lock) {
    run_beside(write_under_rwlock);
    pthread_rwlock_rdlock(&rwlock);
    read_as(1); // streams-unordered
    pthread_rwlock_unlock(&rwlock);
}

static void write_under_spin_lock(void) {
    pthread_spin_lock(&spin_lock);
    write_as(0);
    pthread_spin_unlock(&spin_lock);
}

SCENARIO(spin_lock_is_not_taken) {
    pthread_spin_init(&spin_lock, PTHREAD_PROCESS_PRIVATE);
    run_beside(write_under_spin_lock);
    if (!faulty) {
        pthread_spin_lock(&spin_lock);
    }
    read_as(1); // streams-unordered
}

static void write_and_post(void) {
    write_as(0);
    sem_post(&semaphore);
}

SCENARIO(semaphore_is_not_awaited) {
    sem_init(&semaphore, 0, 0);
    run_beside(write_and_post);
    if (!faulty) {
        sem_wait(&semaphore);
    }
    read_as(1); // streams-unordered
}

static void write_once(void) {
    pthread_once(&once, write_plainly);
}

SCENARIO(once_is_not_called) {
    run_beside(write_once);
    if (!faulty) {
        write_once();
    }
    read_as(1); // streams-unordered
}

static void *write_at_barrier(void *unused) {
    if (!faulty) {
        write_as(0);
    }
    pthread_barrier_wait(&barrier);
    if (faulty) {
        write_as(0);
    }
    reach(1);
    return unused;
}

SCENARIO(write_after_the_barrier) {
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&other, NULL, write_at_barrier, NULL);
    pthread_barrier_wait(&barrier);
    await(1);
    read_as(1); // streams-unordered
}

static void *write_and_signal(void *unused) {
    if (!faulty) {
        write_as(0);
    }
    pthread_mutex_lock(&mutexes[0]);
    x = 1;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutexes[0]);
    if (faulty) {
        write_as(0);
    }
    reach(1);
    return unused;
}

SCENARIO(signal_comes_before_the_write) {
    pthread_mutex_lock(&mutexes[0]);
    pthread_create(&other, NULL, write_and_signal, NULL);
    while (x == 0) {
        pthread_cond_wait(&condition, &mutexes[0]);
    }
    pthread_mutex_unlock(&mutexes[0]);
    await(1);
    read_as(1); // streams-unordered
}

static void set_stream(void) {
    cublasSetStream_v2(blas[0], streams[1]);
}

SCENARIO(thread_sets_a_shared_handle) {
    run_beside(set_stream);
    if (!faulty) {
        pthread_join(other, NULL);
    }
    queue_write(blas[0]); // shared-handle
}
