// What GCC 12 lacks of OpenMP 5.1.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>

SCENARIO(asynchronous_copy_lacks_its_object) {
    static double a[N];
    static double b[N];
    const int device = omp_get_default_device();
    const int host = omp_get_initial_device();
    void *copy = omp_target_alloc(sizeof a, device);
    omp_depend_t object;
#pragma omp depobj(object) depend(inout : x)
    omp_target_memcpy_async(copy, a, sizeof a, 0, 0, device, host, !faulty, &object); // earlier
#pragma omp taskwait depend(in : x)
    omp_target_memcpy(b, copy, sizeof b, 0, 0, host, device); // nowait-unfinished
#pragma omp taskwait
}

SCENARIO(members_of_one_set) {
#pragma omp task depend(inoutset : x)
    write_as(0); // earlier
    if (!faulty) {
#pragma omp task depend(in : x)
        y++;
    }
#pragma omp task depend(inoutset : x)
    read_as(1); // streams-unordered
#pragma omp taskwait
}

SCENARIO(task_on_all_memory) {
#pragma omp task depend(in : x)
    write_as(0); // earlier
    if (!faulty) {
#pragma omp task depend(inout : omp_all_memory)
        write_as(2);
    }
#pragma omp task depend(in : y)
    read_as(1); // streams-unordered
#pragma omp taskwait
}

SCENARIO(taskwait_with_nowait_is_a_task) {
#pragma omp task depend(out : x)
    write_as(0); // earlier
#pragma omp taskwait depend(in : x) depend(out : y) nowait
#pragma omp task depend(in : y)
    read_as(2);
    if (faulty) {
        read_as(1); // streams-unordered
    }
#pragma omp taskwait
}
