// Constructs that need a mapping which a `nowait` construct may have yet to make or to end.
#include "suites/hazards/variants/arrays.h"

#include <unistd.h>

SCENARIO(region_may_map_a_part_before_the_whole) {
    double *x = filled(LONG, 1);
    double *y = present(0);
#pragma omp target enter data map(to : x[0 : LONG]) nowait // earlier
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target map(to : x[100 : 100]) // nowait-unfinished
    y[0] = x[150];
#pragma omp taskwait
}

SCENARIO(region_may_write_before_the_allocation) {
    double *x = filled(LONG, 1);
#pragma omp target enter data map(alloc : x[0 : LONG]) nowait // earlier
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target // nowait-unfinished
    x[0] = 2;
#pragma omp taskwait
}

SCENARIO(update_may_find_nothing_mapped) {
    double *x = filled(LONG, 1);
    double *awaited = faulty ? filled(1, 0) : x;
#pragma omp target enter data map(alloc : x[0 : LONG]) nowait depend(out : x[0]) // earlier
#pragma omp target update to(x[0 : LONG]) depend(in : awaited[0]) // nowait-unfinished
#pragma omp taskwait
}

SCENARIO(release_may_overtake_the_mapping) {
    double *x = filled(LONG, 1);
#pragma omp target enter data map(to : x[0 : LONG]) nowait // earlier
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target exit data map(release : x[0 : LONG]) // nowait-unfinished
#pragma omp taskwait
}

// The deletion most often runs first, and the region then makes a mapping of its own.
SCENARIO(deletion_may_take_the_storage_of_a_region) {
    double *x = present(1);
#pragma omp target exit data map(delete : x[0 : LONG]) nowait // earlier
    usleep(50000);
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target map(tofrom : x[0 : LONG]) // nowait-unfinished
    for (int i = 0; i < LONG; i++) {
        x[i] += 1;
    }
#pragma omp taskwait
}

SCENARIO(running_region_keeps_a_download_from_happening) {
    double *x = present(1);
#pragma omp target map(alloc : x[0 : LONG]) nowait // earlier
    x[0] = slowly(2);
    usleep(100000);
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target exit data map(from : x[0 : LONG]) // nowait-unfinished
#pragma omp taskwait
}

// The runtime ends the program at the second.
SCENARIO(region_maps_the_whole_while_another_has_a_part) {
    double *x = filled(LONG, 1);
#pragma omp target map(tofrom : x[LONG / 2 : LONG / 2]) nowait // earlier
    x[LONG / 2] = slowly(2);
    usleep(100000);
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target map(to : x[0 : LONG]) // nowait-unfinished
    x[LONG / 2] += 1;
#pragma omp taskwait
}

// So long an array goes back to the system, and the download crashes.
SCENARIO(late_download_finds_its_array_freed) {
    const int count = 5000000;
    double *x = filled(count, 1);
    double *gate = present(0);
#pragma omp target enter data map(to : x[0 : count])
#pragma omp target nowait depend(out : gate[0])
    gate[0] = slowly(1);
#pragma omp target exit data map(from : x[0 : count]) nowait depend(in : gate[0]) // earlier
    if (!faulty) {
#pragma omp taskwait
    }
    free(x); // nowait-unfinished
#pragma omp taskwait
}
