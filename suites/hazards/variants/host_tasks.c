// Host code in a task that is over, though nothing has waited for it.
#include "suites/hazards/variants/arrays.h"

#include <mpi.h>
#include <unistd.h>

static volatile double sum_on_host;

SCENARIO(task_reads_what_a_later_update_replaces) {
    double *x = present(1);
#pragma omp task
    seen = x[LONG / 2]; // earlier
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target update from(x[0 : LONG]) // tasks-unordered
#pragma omp taskwait
}

SCENARIO(task_fills_an_array_that_is_yet_to_be_mapped) {
    double *x = filled(LONG, 1);
    double *awaited = faulty ? filled(1, 0) : x;
#pragma omp task depend(out : x[0])
    x[LONG - 1] = 2;                                                        // earlier
#pragma omp target enter data map(to : x[0 : LONG]) depend(in : awaited[0]) // tasks-unordered
#pragma omp taskwait
}

static volatile bool has_run;

static void poll_for_task(void) {
    while (!has_run) {
        usleep(100);
    }
}

// The flag only fixes which comes first in this run. The checker doesn't follow the pointer.
static void (*volatile await)(void) = poll_for_task;

SCENARIO(task_of_a_team_fills_what_is_sent) {
    double *x = present(1);
    double *inbox = filled(LONG, 0);
#pragma omp parallel num_threads(2)
#pragma omp master
    {
#pragma omp task
        {
            x[3] = 2; // earlier
            has_run = true;
        }
        await();
        if (!faulty) {
#pragma omp taskwait
        }
        MPI_Datatype type = MPI_DOUBLE;
        MPI_Allgather(x, LONG, type, inbox, LONG, type, MPI_COMM_SELF); // tasks-unordered
    }
}

// The halo shares its page with what is uploaded.
SCENARIO(task_writes_one_element_past_its_halo) {
    double *x = present(1);
    const int last = faulty ? 8 : 7;
#pragma omp task
    x[last] = 2;                              // earlier
#pragma omp target update to(x[8 : LONG - 8]) // tasks-unordered
#pragma omp taskwait
}

SCENARIO(only_the_first_reader_depends_on_a_download) {
    double *x = present(1);
#pragma omp target update from(x[0 : LONG]) nowait depend(out : x[0]) // earlier
#pragma omp task depend(in : x[0])
    sum_on_host = sum_of(x, LONG);
    if (!faulty) {
#pragma omp taskwait
    }
    seen = x[1]; // nowait-unfinished
#pragma omp taskwait
}

SCENARIO(task_changes_an_array_beside_a_long_region) {
    double *x = present(1);
    double *other = present(0);
    add_on_device(x, 1);
#pragma omp target nowait
    other[0] = slowly(1);
    usleep(100000);
#pragma omp task depend(out : x[0])
    x[LONG / 2] = 7; // earlier
#pragma omp target update to(x[0 : LONG]) depend(inout : x[0]) if (!faulty)
#pragma omp target depend(inout : x[0]) // stale-device-copy
    x[LONG / 2] += 1;
#pragma omp taskwait
}

// Had the region run first, its result would have gone with the mapping.
SCENARIO(region_runs_after_the_release_that_it_may_precede) {
    double *x = present(1);
#pragma omp target exit data map(release : x[0 : LONG]) nowait // earlier
    usleep(50000);
    if (!faulty) {
#pragma omp taskwait
    }
#pragma omp target map(from : x[0 : LONG]) // nowait-unfinished
    for (int i = 0; i < LONG; i++) {
        x[i] = 2;
    }
#pragma omp taskwait
}
