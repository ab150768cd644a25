#include "suites/harness/arrays.h"

#include "offload/errors.h"
#include "offload/random.h"
#include "offload/shake.h"
#include "suites/harness/case.h"
#include "suites/harness/outcome.h"
#include "suites/harness/verdicts.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct round_array {
    struct round_array *next;
    size_t words;
    bool mapped;
    _Alignas(16) uint32_t data[];
} round_array;

static round_array *arrays;
static uint64_t round_key;
static uint64_t draws;

static uint64_t draw(void) {
    return sd_random_bits(round_key, draws++);
}

static round_array *new_array(size_t bytes) {
    round_array *array = malloc(sizeof *array + bytes);
    if (array == NULL) {
        printf("There is no host memory for %zu bytes.\n", bytes);
        case_end(VERDICT_NOT_RUN, SD_EXIT_FAILURE);
    }
    *array = (round_array){.next = arrays, .words = bytes / sizeof(uint32_t)};
    for (size_t i = 0; i < array->words; i++) {
        array->data[i] = SD_SHAKE_POISON;
    }
    arrays = array;
    return array;
}

static size_t words_in(const void *data) {
    for (const round_array *array = arrays; array != NULL; array = array->next) {
        if (array->data == data) {
            return array->words;
        }
    }
    printf("The case passed an array that the harness did not make.\n");
    case_end(VERDICT_NOT_RUN, SD_EXIT_USAGE);
}

void case_arrays_begin_round(int round) {
    round_key = sd_random_bits(0, round);
    draws = 0;
}

void case_arrays_end_round(void) {
    while (arrays != NULL) {
        round_array *array = arrays;
        const uint32_t *data = array->data;
#pragma omp target exit data map(delete : data[0 : array->words]) if (array->mapped)
        arrays = array->next;
        free(array);
    }
}

int case_size(int least, int most) {
    return least + (int)(draw() % (uint64_t)(most - least + 1));
}

double *case_nans(size_t count) {
    return (double *)new_array(count * sizeof(double))->data;
}

double *case_zeros(size_t count) {
    double *values = case_nans(count);
    for (size_t i = 0; i < count; i++) {
        values[i] = 0;
    }
    return values;
}

double *case_integers(size_t count) {
    double *values = case_nans(count);
    for (size_t i = 0; i < count; i++) {
        values[i] = case_size(-8, 8);
    }
    return values;
}

double *case_reals(size_t count) {
    double *values = case_nans(count);
    for (size_t i = 0; i < count; i++) {
        values[i] = 2 * sd_random_uniform(round_key, draws++) - 1;
    }
    return values;
}

float *case_as_floats(const double *values, size_t count) {
    float *floats = (float *)new_array(count * sizeof(float))->data;
    for (size_t i = 0; i < count; i++) {
        floats[i] = (float)values[i];
    }
    return floats;
}

void *case_produce(const void *array) {
    const uint32_t *source = array;
    const size_t words = words_in(array);
    round_array *produced = new_array(words * sizeof *source);
    produced->mapped = true;
    uint32_t *target = produced->data;
#pragma omp target enter data map(alloc : target[0 : words])
#pragma omp target teams distribute parallel for map(to : source[0 : words])
    for (size_t i = 0; i < words; i++) {
        target[i] = source[i];
    }
    return target;
}

void *case_consume(const void *mapped) {
    const uint32_t *source = mapped;
    const size_t words = words_in(mapped);
    uint32_t *target = new_array(words * sizeof *source)->data;
#pragma omp target teams distribute parallel for map(from : target[0 : words])
    for (size_t i = 0; i < words; i++) {
        target[i] = source[i];
    }
    return target;
}

void *case_device(const void *mapped) {
    case_needs_device_copies();
    EXPECT(omp_target_is_present(mapped, omp_get_default_device()));
    char *pointer = (char *)mapped;
    void *address = NULL;
#pragma omp target data use_device_ptr(pointer)
    address = pointer;
    return address;
}
