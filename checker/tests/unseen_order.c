// Threads and tasks that keep an order which no watched call shows, and some that only seem to.
// Those whose names start with plain_ race. The others are correct.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TASKS = 6, // more than a team has threads, so that two share one
    LENGTH = 1024,
};

static atomic_int flag;
static volatile int volatile_flag;
static int ends[2];

static bool is_first(void) {
    return omp_get_thread_num() == 0;
}

SCENARIO(openmp_atomics) {
    int ready = 0;
#pragma omp parallel num_threads(2)
    if (is_first()) {
        write_as(0);
#pragma omp atomic write release
        ready = 1;
    } else {
        for (int seen = 0; !seen;) {
#pragma omp atomic read acquire
            seen = ready;
        }
        read_as(1);
    }
}

SCENARIO(flushes) {
    int ready = 0;
#pragma omp parallel num_threads(2)
    if (is_first()) {
        write_as(0);
#pragma omp flush
#pragma omp atomic write
        ready = 1;
        reach(1);
    } else {
        int seen = 0;
        await(1);
#pragma omp atomic read
        seen = ready;
#pragma omp flush
        if (seen) {
            read_as(1);
        }
    }
}

SCENARIO(last_to_arrive_reads) {
    int arrived = 0;
#pragma omp parallel num_threads(2)
    {
        int number = 0;
        if (is_first()) {
            write_as(0);
        } else {
            await(1);
        }
#pragma omp atomic capture seq_cst
        number = ++arrived;
        reach(1);
        if (number == 2) {
            read_as(1);
        }
    }
}

SCENARIO(spin_lock_of_its_own) {
#pragma omp parallel num_threads(2)
    {
        while (atomic_exchange_explicit(&flag, 1, memory_order_acquire)) {
        }
        write_as(omp_get_thread_num());
        atomic_store_explicit(&flag, 0, memory_order_release);
    }
}

static void *write_and_release(void *unused) {
    write_as(0);
    atomic_store_explicit(&flag, 1, memory_order_release);
    volatile_flag = 1;
    return unused;
}

static void start(void *(*code)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, code, argument);
    pthread_detach(thread);
}

SCENARIO(acquiring_load) {
    start(write_and_release, NULL);
    while (!atomic_load_explicit(&flag, memory_order_acquire)) {
        sched_yield();
    }
    read_as(1);
}

static void *write_release_and_reach(void *unused) {
    write_as(0);
    atomic_store_explicit(&flag, 1, memory_order_release);
    reach(1);
    return unused;
}

SCENARIO(one_look_at_a_flag) {
    start(write_release_and_reach, NULL);
    await(1);
    if (atomic_load_explicit(&flag, memory_order_acquire)) {
        read_as(1);
    }
    puts("done");
}

SCENARIO(wait_that_counts_its_rounds) {
    start(write_and_release, NULL);
    for (long rounds = 0; rounds < 1000000 && volatile_flag == 0; rounds++) {
        usleep(100);
    }
    read_as(1);
}

__attribute__((noinline)) static bool is_released(void) {
    return atomic_load_explicit(&flag, memory_order_acquire) != 0;
}

SCENARIO(load_in_a_function) {
    start(write_and_release, NULL);
    while (!is_released()) {
    }
    read_as(1);
}

static void *write_and_set(void *ready) {
    write_as(0);
    *(volatile int *)ready = 1;
    return NULL;
}

SCENARIO(flag_on_the_stack) {
    volatile int ready = 0;
    start(write_and_set, (void *)&ready);
    while (!ready) { // NOLINT(bugprone-infinite-loop)
    }
    read_as(1);
}

SCENARIO(creator_waits_for_its_task) {
#pragma omp parallel num_threads(2)
    if (is_first()) {
        write_and_release(NULL);
    } else {
        while (!flag) {
        }
#pragma omp task
        read_as(1);
    }
}

SCENARIO(another_task_waits) {
    start(write_and_release, NULL);
#pragma omp task depend(out : x)
    while (!flag) {
    }
#pragma omp task depend(in : x)
    read_as(1);
#pragma omp taskwait
}

static void *write_and_send(void *unused) {
    write_as(0);
    if (write(ends[1], "", 1) != 1) {
        abort();
    }
    return unused;
}

SCENARIO(byte_in_a_pipe) {
    char byte = 0;
    if (pipe(ends) == 0) {
        start(write_and_send, NULL);
        if (read(ends[0], &byte, 1) == 1) {
            read_as(1);
        }
    }
}

SCENARIO(byte_in_a_socket) {
    char byte = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0) {
        start(write_and_send, NULL);
        if (recv(ends[0], &byte, 1, 0) == 1) {
            read_as(1);
        }
    }
}

SCENARIO(end_of_another_process) {
    char byte = 0;
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        _exit(read(ends[0], &byte, 1) != 1);
    }
    start(write_and_send, NULL);
    if (waitpid(child, NULL, 0) == child) {
        read_as(1);
    }
}

// An upload to the caller's buffer, and a download of it.
static void use(double *own) {
    const int device = omp_get_default_device();
    const size_t bytes = LENGTH * sizeof *own;
    void *copy = omp_target_alloc(bytes, device);
    cudaMemcpy(copy, own, bytes, TO_DEVICE);
    own[LENGTH / 2] += 1;
    cudaMemcpy(own, copy, bytes, TO_HOST);
    own[0] += 1;
    omp_target_free(copy, device);
}

SCENARIO(buffer_by_thread_number) {
    static double buffers[2][LENGTH];
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int i = 0; i < TASKS; i++) {
#pragma omp task
        use(buffers[omp_get_thread_num()]);
    }
}

static double *private_buffer;
#pragma omp threadprivate(private_buffer)

SCENARIO(threadprivate_buffer) {
#pragma omp parallel num_threads(2)
    {
        private_buffer = calloc(LENGTH, sizeof(double));
#pragma omp barrier
#pragma omp single
        for (int i = 0; i < TASKS; i++) {
#pragma omp task
            use(private_buffer);
        }
        free(private_buffer);
    }
}

__attribute__((noinline)) static double *own_buffer(void) {
    static _Thread_local double buffer[LENGTH];
    return buffer;
}

SCENARIO(thread_local_buffer) {
#pragma omp taskloop num_tasks(TASKS)
    for (int i = 0; i < TASKS; i++) {
        use(own_buffer());
    }
}

SCENARIO(task_reduction) {
    double sums[LENGTH] = {0};
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sums)
    for (int i = 0; i < TASKS; i++) {
#pragma omp task in_reduction(+ : sums)
        use(sums);
    }
    printf("%g\n", sums[0]);
}

SCENARIO(taskloop_reduction) {
    double sums[LENGTH] = {0};
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskloop num_tasks(TASKS) reduction(+ : sums)
    for (int i = 0; i < TASKS; i++) {
        use(sums);
    }
    printf("%g\n", sums[0]);
}

SCENARIO(plain_tasks_share_a_buffer) {
    static double buffer[LENGTH];
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int i = 0; i < TASKS; i++) {
#pragma omp task
        use(buffer);
    }
}

SCENARIO(plain_threads_that_count_and_sum) {
    double *values = calloc(LENGTH, sizeof *values);
    double sum = 0;
#pragma omp parallel num_threads(2)
    {
#pragma omp for reduction(+ : sum) schedule(dynamic)
        for (int i = 0; i < LENGTH; i++) {
            sum += values[i] + i;
        }
#pragma omp atomic
        x++;
        await(omp_get_thread_num());
        write_as(omp_get_thread_num());
        reach(1);
    }
    printf("%g\n", sum);
    free(values);
}

static void *write_and_reach(void *unused) {
    write_as(0);
    reach(1);
    return unused;
}

SCENARIO(plain_thread_after_reading_input) {
    FILE *input = fopen("/dev/zero", "r");
    if (input != NULL) {
        x = fgetc(input);
        fclose(input);
    }
    start(write_and_reach, NULL);
    await(1);
    read_as(1);
}

SCENARIO(plain_read_before_the_wait) {
    start(write_and_reach, NULL);
    await(1);
    read_as(1);
    while (flag) {
    }
}

static void *queue_and_release(void *unused) {
    queue_write(blas[0]);
    flag = 1;
    return unused;
}

SCENARIO(plain_flag_waits_for_no_stream) {
    start(queue_and_release, NULL);
    while (!flag) {
    }
    read_as(1);
}
