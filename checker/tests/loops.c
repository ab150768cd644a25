// loops regions|buffers|threads COUNT: correct programs that grow in one way, for the benchmark.
// Each prints the seconds that its loop took.
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CELLS = 20000,
    FIELDS = 4,
};

// On the host device, LLVM's runtime aborts now and then when deferred regions form teams.
#ifdef ON_GPU
#define LOOP target teams distribute parallel for
#else
#define LOOP target
#endif

static double *present(int count) {
    double *array = calloc(count, sizeof *array);
#pragma omp target enter data map(to : array[0 : count])
    return array;
}

static void smooth(double *target, const double *source, int count) {
#pragma omp LOOP nowait depend(in : source[0]) depend(out : target[0])
    for (int i = 1; i < count - 1; i++) {
        target[i] = (source[i - 1] + source[i] + source[i + 1]) / 3 + 1;
    }
}

static void run_regions(int count) {
    double *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        fields[i] = present(CELLS);
    }
    for (int i = 0; i < count; i++) {
        smooth(fields[(i + 1) % FIELDS], fields[i % FIELDS], CELLS);
    }
#pragma omp taskwait
}

static void run_buffers(int count) {
    const int cells = CELLS / 8;
    const double *source = present(cells);
    for (int i = 0; i < count; i++) {
        double *target = present(cells);
        smooth(target, source, cells);
#pragma omp target update from(target[0 : cells]) nowait depend(in : target[0])
    }
#pragma omp taskwait
}

static void *run_a_few_regions(void *array) {
    double *halves = array;
    for (int i = 0; i < 4; i++) {
#pragma omp LOOP
        for (int k = 0; k < CELLS; k++) {
            halves[k] += 1;
        }
    }
    return NULL;
}

static void run_threads(int count) {
    pthread_t *threads = calloc(count, sizeof *threads);
    for (int i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, run_a_few_regions, present(CELLS));
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    free(threads);
}

int main(int argc, char **argv) {
    const char *const names[] = {"regions", "buffers", "threads"};
    void (*const loops[])(int) = {run_regions, run_buffers, run_threads};
    for (int i = 0; argc == 3 && i < 3; i++) {
        if (strcmp(argv[1], names[i]) == 0) {
            run_a_few_regions(present(CELLS)); // starts the device
            const double start = omp_get_wtime();
            loops[i]((int)strtol(argv[2], NULL, 10));
            printf("%f\n", omp_get_wtime() - start);
            return 0;
        }
    }
    fputs("This takes 'regions', 'buffers' or 'threads', and a count\n", stderr);
    return 2;
}
