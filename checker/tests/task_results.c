// Correct programs whose tasks and threads must give the same results under the checker.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

SCENARIO(team_takes_many_arguments) {
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7; // NOLINT(readability-isolate-declaration)
    double half = 0.5;
    double sum = 0;
#pragma omp parallel num_threads(3) firstprivate(half) reduction(+ : sum)
    sum += half + a + b * c + d * e + f * g;
    printf("%g\n", sum);
}

SCENARIO(tasks_keep_their_data) {
    _Alignas(128) int aligned[3] = {1, 2, 3};
    long sum = 0;
    int last = 0;
#pragma omp parallel num_threads(3) reduction(task, + : sum)
#pragma omp single
    {
#pragma omp taskloop grainsize(1) in_reduction(+ : sum) lastprivate(last)
        for (int i = 0; i < 500; i++) {
            sum += i;
            last = i;
        }
        long inner = 0;
#pragma omp taskloop num_tasks(7) reduction(+ : inner) firstprivate(aligned)
        for (int i = 0; i < 50; i++) {
            inner += aligned[i % 3];
        }
#pragma omp task firstprivate(aligned, inner)
        printf("%d %ld\n", aligned[2], inner);
    }
    printf("%ld %d\n", sum, last);
}

// The region's values must be those at its making, though it runs later.
// Clang copies the array only when the region starts, so its result depends on the order.
// GCC doesn't defer a region for a GPU, so there a task must not wait for its creator.
#ifdef __clang__
enum {
    WAITS_FOR_CREATOR = 1
};
#else
enum {
    WAITS_FOR_CREATOR = 0
};
#endif

SCENARIO(deferred_region_keeps_its_values) {
    int result = 0;
    atomic_bool is_changed = false;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        int values[4] = {1, 2, 3, 4};
#pragma omp task depend(out : x)
        do {
            usleep(100000);
        } while (WAITS_FOR_CREATOR && !is_changed);
#pragma omp target nowait depend(in : x) firstprivate(values) map(from : result)
        result = values[3];
        values[3] = 0;
        is_changed = true;
#pragma omp taskwait
    }
    printf("%d\n", result);
}

static double sum_on_the_stack(int value) {
    double values[4096];
    for (int i = 0; i < 4096; i++) {
        values[i] = value;
    }
#pragma omp target map(values)
    for (int i = 0; i < 4096; i++) {
        values[i] += 1;
    }
    return values[0] + values[2048];
}

// Nothing orders these, and each has the same addresses for its own arrays.
SCENARIO(tasks_reuse_their_memory) {
    static double sums[2][6];
    static double own[4096];
    for (int i = 0; i < 6; i++) {
#pragma omp task
        sums[0][i] = sum_on_the_stack(i);
#pragma omp task firstprivate(own)
        {
#pragma omp target map(own)
            own[2048] += i;
            sums[1][i] = own[2048];
        }
    }
#pragma omp taskwait
    printf("%g %g\n", sums[0][5], sums[1][5]);
}

static void *leave_early(void *value) {
    write_as(0);
    pthread_exit(value);
}

SCENARIO(thread_leaves_early) {
    pthread_t thread;
    void *result = NULL;
    pthread_create(&thread, NULL, leave_early, "left");
    pthread_join(thread, &result);
    read_as(1);
    puts(result);
}

static void count_call(void *unused) {
    (void)unused;
    reach(1);
}

static void *wait_for_stream(void *unused) {
    cudaStreamSynchronize(streams[0]);
    return unused;
}

SCENARIO(host_function_tells_another_thread) {
    pthread_t thread;
    queue_write(blas[0]);
    cudaLaunchHostFunc(streams[0], count_call, NULL);
    pthread_create(&thread, NULL, wait_for_stream, NULL);
    await(1);
    read_as(1);
    pthread_join(thread, NULL);
    puts("read");
}

#ifdef WITH_MOCK
// LLVM 19 can't link this for a GPU.
SCENARIO(teams_and_tasks_within_regions) {
    int sum = 0;
    for (int step = 0; step < 10; step++) {
#pragma omp target parallel num_threads(2) map(sum) nowait depend(inout : x)
#pragma omp single
#pragma omp task
        sum += step * omp_get_num_threads();
    }
#pragma omp taskwait
    printf("%d\n", sum);
}

// Without a GPU, a region can reach the host's memory. It would hang on its creator's thread.
SCENARIO(region_waits_for_the_host) {
    int *value = calloc(1, sizeof *value);
    const uintptr_t flag = (uintptr_t)value;
    for (int step = 1; step < 8; step++) {
#pragma omp target nowait
        // NOLINTNEXTLINE(performance-no-int-to-ptr, bugprone-infinite-loop)
        while (__atomic_load_n((const int *)flag, __ATOMIC_ACQUIRE) != step) {
        }
        __atomic_store_n(value, step, __ATOMIC_RELEASE);
#pragma omp taskwait
    }
    printf("%d\n", *value);
    free(value);
}
#endif
