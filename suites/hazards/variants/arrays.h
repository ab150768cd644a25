// Arrays of several pages, for the scenarios in which the host's own accesses matter.
#ifndef SD_VARIANTS_ARRAYS_H
#define SD_VARIANTS_ARRAYS_H

#include "suites/hazards/variants/openmp.h"

#include <omp.h>
#include <stdlib.h>

enum {
    LONG = 5000,
    LONG_BYTES = LONG * sizeof(double),
};

// Keeps a read from being optimised away.
static volatile double seen;

static inline double *filled(int count, double value) {
    double *array = malloc(count * sizeof *array);
    for (int i = 0; i < count; i++) {
        array[i] = value;
    }
    return array;
}

static inline double *present(double value) {
    double *array = filled(LONG, value);
#pragma omp target enter data map(to : array[0 : LONG])
    return array;
}

static inline double sum_of(const double *array, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += array[i];
    }
    return sum;
}

// Inlined, its construct would get a wrong line for its caller.
__attribute__((noinline, unused)) static void add_on_device(double *array, double value) {
#pragma omp target
    for (int i = 0; i < LONG; i++) {
        array[i] += value;
    }
}

// Keeps a region running while the host goes on.
#pragma omp declare target
static inline double slowly(double value) {
    const double start = omp_get_wtime();
    while (omp_get_wtime() - start < 0.3) {
    }
    return value;
}
#pragma omp end declare target

#endif
