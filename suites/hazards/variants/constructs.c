// Target constructs against each other.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>

static double a[N];

static void map(void) {
#pragma omp target enter data map(to : a)
}

SCENARIO(update_lacks_a_dependence) {
    int *item = faulty ? &y : &x;
    map();
#pragma omp target update to(a) nowait depend(out : x) // earlier
#pragma omp target update from(a) depend(in : item[0]) // nowait-unfinished
#pragma omp taskwait
}

SCENARIO(late_step_lacks_a_dependence) {
    map();
    for (int step = 0; step < 20; step++) {
        int *item = faulty && step == 19 ? &y : &x;
#pragma omp target update to(a) nowait depend(out : x)        // earlier
#pragma omp target update from(a) nowait depend(in : item[0]) // nowait-unfinished
#pragma omp taskwait
    }
}

SCENARIO(updates_in_two_tasks) {
    int *item = faulty ? &y : &x;
    map();
#pragma omp task depend(out : x)
    {
#pragma omp target update to(a) // earlier
    }
#pragma omp task depend(in : item[0])
    {
#pragma omp target update from(a) // tasks-unordered
    }
#pragma omp taskwait
}

SCENARIO(updates_in_two_threads) {
    map();
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 0) {
#pragma omp target update to(a) // earlier
            reach(1);
        }
        if (!faulty) {
#pragma omp barrier
        }
        if (omp_get_thread_num() == 1) {
            await(1);
#pragma omp target update to(a) // tasks-unordered
        }
    }
}
