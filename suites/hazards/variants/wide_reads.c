// Stale copies that are read many bytes at a time, and hold whole numbers, which share most bytes.
#include "suites/hazards/variants/arrays.h"

#include <string.h>

typedef long two_longs __attribute__((vector_size(16), aligned(8)));
typedef int four_ints __attribute__((vector_size(16), aligned(4)));

SCENARIO(whole_numbers_are_saved_with_memcpy) {
    double *x = present(1024);
    double *saved = filled(LONG, 0);
    add_on_device(x, 1); // earlier
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    memcpy(saved, x, LONG_BYTES); // stale-host-copy
    seen = sum_of(saved, LONG);
}

SCENARIO(small_integers_are_loaded_as_vectors) {
    long *x = calloc(LONG, sizeof *x);
#pragma omp target enter data map(to : x[0 : LONG])
#pragma omp target // earlier
    for (int i = 0; i < LONG; i++) {
        ((volatile long *)x)[i] = 7;
    }
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    const two_longs pair = *(volatile two_longs *)&x[100]; // stale-host-copy
    seen = (double)(pair[0] + pair[1]);
}

// Only the even lanes are used, and the device has changed only the odd ones.
SCENARIO(vector_has_stale_lanes_that_may_be_unused) {
    int *x = calloc(LONG, sizeof *x);
#pragma omp target enter data map(to : x[0 : LONG])
#pragma omp target // earlier
    for (int i = 1; i < LONG; i += 2) {
        ((volatile int *)x)[i] = i;
    }
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    const four_ints lanes = *(volatile four_ints *)&x[100]; // possible stale-host-copy
    seen = lanes[0] + lanes[2];
}

// The device's values are kept only for the start of so large an array.
SCENARIO(end_of_a_large_array_is_read_after_its_mapping) {
    const int count = 3 << 20;
    double *x = calloc(count, sizeof *x);
#pragma omp target data map(tofrom : x[0 : count]) if (!faulty)
#pragma omp target map(to : x[0 : count]) // earlier
    x[0] = x[count - 1] = 1;
    seen = x[count - 1]; // stale-host-copy
}
