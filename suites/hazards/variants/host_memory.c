// An old copy is read after the program has done something that makes its memory hard to watch.
#include "suites/hazards/variants/arrays.h"

#include <aio.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

// C++'s operators new[] and delete[].
void *new_array(size_t bytes) __asm__("_Znam");
void delete_array(void *memory, size_t bytes) __asm__("_ZdaPvm");

__attribute__((noinline)) static void compute(double *x, int count) {
#pragma omp target data map(to : x[0 : count])
    {
#pragma omp target
        for (int i = 0; i < count; i++) {
            x[i] = i + 0.5;
        }
#pragma omp target update from(x[0 : count]) if (!faulty)
    }
}

SCENARIO(array_comes_from_operator_new) {
    double *x = memset(new_array(LONG_BYTES), 0, LONG_BYTES);
    compute(x, LONG);
    seen = x[0]; // stale-host-copy
    delete_array(x, LONG_BYTES);
}

SCENARIO(array_has_grown) {
    double *x = NULL;
    for (int count = 1; count <= LONG; count++) {
        x = reallocarray(x, count, sizeof *x); // NOLINT(bugprone-suspicious-realloc-usage)
        x[count - 1] = 0;
    }
    compute(x, LONG);
    seen = x[LONG - 1]; // stale-host-copy
}

SCENARIO(many_small_allocations_came_first) {
    static void *volatile kept[20000];
    for (int i = 0; i < 80000; i++) {
        free(kept[i % 20000]);
        kept[i % 20000] = malloc(304);
    }
    double *x = filled(100, 0);
    compute(x, 100);
    seen = x[50]; // stale-host-copy
}

SCENARIO(array_was_written_out_asynchronously) {
    double *x = filled(LONG, 0);
    struct aiocb request = {open("/dev/null", O_WRONLY), .aio_buf = x, .aio_nbytes = LONG_BYTES};
    request.aio_sigevent.sigev_notify = SIGEV_NONE;
    aio_write(&request);
    aio_suspend((const struct aiocb *[]){&request}, 1, NULL);
    seen = (double)aio_return(&request);
    compute(x, LONG);
    seen = x[LONG / 2]; // stale-host-copy
}

SCENARIO(memory_was_a_guarded_buffer_before) {
    char *buffer = aligned_alloc(4096, 1 << 16);
    FILE *file = tmpfile();
    if (file == NULL) {
        abort();
    }
    setvbuf(file, buffer, _IOFBF, 1 << 15);
    mprotect(buffer + (1 << 15), 1 << 15, PROT_READ);
    mprotect(buffer + (1 << 15), 1 << 15, PROT_READ | PROT_WRITE);
    fclose(file);
    double *x = memset(realloc(buffer, 1 << 16), 0, 1 << 16);
    compute(x, LONG);
    seen = x[4200]; // stale-host-copy
}

SCENARIO(structure_also_has_a_lock_and_a_time) {
    struct {
        pthread_mutex_t lock;
        struct timespec time;
        double x[LONG];
    } *state = calloc(1, sizeof *state);
    compute(state->x, LONG);
    pthread_mutex_lock(&state->lock);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &state->time);
    pthread_mutex_unlock(&state->lock);
    seen = state->x[LONG / 2]; // stale-host-copy
}

static sigjmp_buf way_out;

static void jump_out(int number) {
    siglongjmp(way_out, number);
}

SCENARIO(handler_was_left_by_a_jump) {
    signal(SIGUSR1, jump_out);
    if (sigsetjmp(way_out, 1) == 0) {
        raise(SIGUSR1);
    }
    double *x = filled(LONG, 0);
    compute(x, LONG);
    seen = x[1]; // stale-host-copy
}

SCENARIO(only_memmove_reads_it) {
    static double saved[LONG];
    static volatile size_t bytes = LONG_BYTES;
    double *x = filled(LONG, 0);
    compute(x, LONG);
    memmove(saved, x, bytes); // stale-host-copy
    seen = saved[1];
}

int main(int argc, char **argv) {
    choose_scenario(argc, argv)->run();
    return 0;
}
