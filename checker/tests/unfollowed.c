// Work whose end, or whose runtime, the checker may not get to see.
#include "suites/hazards/variants/scenario.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LENGTH = 8192
};

static double *mapped(void) {
    double *values = calloc(LENGTH, sizeof *values);
#pragma omp target enter data map(to : values[0 : LENGTH])
    return values;
}

// On the host device, a region can sleep.
SCENARIO(nothing_waits_before_the_end) {
    double *values = mapped();
#pragma omp target nowait // earlier
    {
        usleep(200000);
        values[0] = 1;
    }
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target update from(values[0 : LENGTH]) // nowait-unfinished
}

SCENARIO(construct_outlives_the_program) {
    (void)mapped();
#pragma omp target nowait
    pause();
    _exit(0);
}

// What Clang 11 called.
void __tgt_target_data_update(int64_t, int, void **, void **, int64_t *, int64_t *); // NOLINT

SCENARIO(entry_point_is_unknown) {
    void *values = mapped();
    if (faulty) {
        __tgt_target_data_update(-1, 1, &values, &values, &(int64_t){8}, &(int64_t){1});
    }
    puts("updated");
}

int main(int argc, char **argv) {
    choose_scenario(argc, argv)->run();
    return 0;
}
