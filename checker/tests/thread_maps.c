// Correct programs whose threads map and unmap at the same time. The runtime hands one thread's
// freed storage to the next, and the checker must not take the two for one buffer.
#include "suites/hazards/variants/scenario.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 6,
    ROUNDS = 150,
    CELLS = 512, // few enough for LLVM's pool
};

static double *table;

static void repeat_on_threads(void (*step)(const double *input, double *output)) {
    double sum = 0;
    table = calloc(CELLS, sizeof *table);
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
    {
        double *input = calloc(CELLS, sizeof *input);
        double *output = calloc(CELLS, sizeof *output);
        for (int round = 0; round < ROUNDS; round++) {
            input[round] = round;
            step(input, output);
            sum += output[0] + output[round];
        }
        free(input);
        free(output);
    }
    free(table);
    printf("%g\n", sum);
}

static void use_own_maps(const double *input, double *output) {
#pragma omp target map(to : input[0 : CELLS]) map(from : output[0 : CELLS])
    for (int i = 0; i < CELLS; i++) {
        output[i] = 2 * input[i];
    }
}

static void use_data_construct(const double *input, double *output) {
#pragma omp target data map(to : input[0 : CELLS]) map(from : output[0 : CELLS])
    use_own_maps(input, output);
}

static void use_allocation(const double *input, double *output) {
    const int device = omp_get_default_device();
    double *scratch = omp_target_alloc(CELLS * sizeof *scratch, device);
#pragma omp target is_device_ptr(scratch) map(to : input[0 : CELLS])
    for (int i = 0; i < CELLS; i++) {
        scratch[i] = input[i];
    }
#pragma omp target is_device_ptr(scratch) map(from : output[0 : CELLS])
    for (int i = 0; i < CELLS; i++) {
        output[i] = scratch[i];
    }
    omp_target_free(scratch, device);
}

// The checker follows the first region's scalar, and only now and then the second's.
static void use_scalars(const double *input, double *output) {
    double sum = 0;
#pragma omp target map(to : input[0 : CELLS]) map(tofrom : sum)
    for (int i = 0; i < CELLS; i++) {
        sum += input[i];
    }
#pragma omp target map(tofrom : sum)
    sum += 1;
    output[0] = sum;
}

static void use_shared_table(const double *input, double *output) {
    const double *shared = table;
#pragma omp target enter data map(to : shared[0 : CELLS])
#pragma omp target map(to : shared[0 : CELLS], input[0 : CELLS]) map(from : output[0 : CELLS])
    for (int i = 0; i < CELLS; i++) {
        output[i] = shared[i] + input[i];
    }
#pragma omp target exit data map(release : shared[0 : CELLS])
}

// One thread's data construct comes and goes while the others' regions map the table themselves.
static void use_table_in_two_ways(const double *input, double *output) {
    const double *shared = table;
    double sum = 0;
#pragma omp target data map(to : shared[0 : CELLS]) if (omp_get_thread_num() == 0)
#pragma omp target map(to : shared[0 : CELLS]) map(tofrom : sum)
    for (int i = 0; i < CELLS; i++) {
        sum += shared[i];
    }
    output[0] = sum + input[1];
}

SCENARIO(threads_have_their_own_maps) {
    repeat_on_threads(use_own_maps);
}

SCENARIO(threads_have_their_own_data_constructs) {
    repeat_on_threads(use_data_construct);
}

SCENARIO(threads_allocate_beside_their_maps) {
    repeat_on_threads(use_allocation);
}

SCENARIO(threads_map_scalars) {
    repeat_on_threads(use_scalars);
}

SCENARIO(threads_map_one_table) {
    repeat_on_threads(use_shared_table);
}

SCENARIO(threads_map_one_table_in_two_ways) {
    repeat_on_threads(use_table_in_two_ways);
}

SCENARIO(deferred_region_outlives_a_map_of_its_input) {
    double *input = calloc(CELLS, sizeof *input);
    double last = 0;
    input[CELLS - 1] = 3;
#pragma omp target data map(to : input[0 : CELLS])
#pragma omp target map(to : input[0 : CELLS]) map(from : last) nowait
    last = input[CELLS - 1];
#pragma omp taskwait
    printf("%g\n", last);
    free(input);
}
