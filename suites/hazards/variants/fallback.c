// Regions of GCC's that run on the host, where they can call the mock.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>

SCENARIO(regions_lack_a_dependence) {
    static int items[2];
    for (int i = 0; i < 2; i++) {
#pragma omp target nowait depend(inout : items[faulty ? i : 0])
        write_as(i); // streams-unordered
    }
#pragma omp target depend(in : items[0], items[1])
    read_as(2);
#pragma omp taskwait
}

SCENARIO(region_is_held_up_by_an_event) {
    int *item = faulty ? &y : &x;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        omp_event_handle_t event;
#pragma omp task detach(event) depend(out : x, y)
        write_as(2);
#pragma omp target nowait depend(inout : x)
        {
            write_as(0); // earlier
            reach(1);
        }
#pragma omp target update to(y) nowait depend(inout : item[0])
#pragma omp task depend(in : item[0])
        {
            await(1);
            read_as(1); // streams-unordered
        }
        omp_fulfill_event(event);
    }
}
