// Explicit tasks. A team of one runs them in the order of their making, which orders nothing.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>

SCENARIO(sibling_tasks) {
    int *item = faulty ? &y : &x;
#pragma omp task depend(out : x)
    write_as(0); // earlier
#pragma omp task depend(in : item[0])
    read_as(1); // streams-unordered
#pragma omp taskwait
}

SCENARIO(readers_do_not_follow_each_other) {
    omp_depend_t object;
#pragma omp depobj(object) depend(in : x)
    if (!faulty) {
#pragma omp depobj(object) update(inout)
    }
#pragma omp task depend(in : x)
    read_as(0); // earlier
#pragma omp task depend(depobj : object)
    write_as(1); // streams-unordered
#pragma omp taskwait
}

SCENARIO(dependences_hold_among_siblings_only) {
#pragma omp task depend(out : y)
    {
#pragma omp task depend(out : x)
        write_as(0); // earlier
        if (!faulty) {
#pragma omp taskwait
        }
    }
#pragma omp task depend(in : x, y)
    read_as(1); // streams-unordered
#pragma omp barrier
}

SCENARIO(tasks_that_exclude_each_other) {
    int *item = faulty ? &y : &x;
#pragma omp task depend(mutexinoutset : x)
    write_as(0); // earlier
#pragma omp task depend(mutexinoutset : item[0])
    write_as(1); // streams-unordered
#pragma omp taskwait
}

SCENARIO(iterator_stops_short) {
    static int items[4];
    const int count = faulty ? 3 : 4;
#pragma omp task depend(out : items[3])
    write_as(0); // earlier
#pragma omp task depend(iterator(i = 0 : count), in : items[i])
    read_as(1); // streams-unordered
#pragma omp taskwait
}

SCENARIO(taskwait_leaves_grandchildren) {
#pragma omp taskgroup
    {
#pragma omp task
        {
#pragma omp task
            write_as(0); // earlier
        }
#pragma omp taskwait
        if (faulty) {
            read_as(1); // streams-unordered
        }
    }
    read_as(1);
}

SCENARIO(taskgroup_leaves_earlier_tasks) {
#pragma omp task
    write_as(0); // earlier
#pragma omp taskgroup
    {
#pragma omp task
        x++;
    }
    if (!faulty) {
#pragma omp taskwait
    }
    read_as(1); // streams-unordered
}

SCENARIO(taskwait_for_another_item) {
    int *item = faulty ? &y : &x;
#pragma omp task depend(out : x)
    write_as(0); // earlier
#pragma omp taskwait depend(in : item[0])
    read_as(1); // streams-unordered
}

SCENARIO(undeferred_task) {
#pragma omp task if (faulty)
    write_as(0); // earlier
    read_as(1);  // streams-unordered
}

SCENARIO(child_of_a_final_task) {
#pragma omp task final(!faulty)
    {
#pragma omp task
        write_as(0); // earlier
        read_as(1);  // streams-unordered
    }
#pragma omp barrier
}

SCENARIO(untied_task_in_parts) {
#pragma omp task untied
    {
#pragma omp task
        write_as(0); // earlier
#pragma omp taskyield
        if (!faulty) {
#pragma omp taskwait
        }
        read_as(1); // streams-unordered
    }
#pragma omp barrier
}

SCENARIO(chunks_of_a_taskloop) {
    write_as(2);
#pragma omp taskloop num_tasks(2) if (faulty)
    for (int i = 0; i < 2; i++) {
        write_as(i); // streams-unordered
    }
    read_as(2);
}

SCENARIO(taskloop_without_its_group) {
#pragma omp taskloop nogroup
    for (int i = 0; i < 1; i++) {
        write_as(i); // earlier
    }
    if (!faulty) {
#pragma omp taskwait
    }
    read_as(1); // streams-unordered
}

SCENARIO(event_fulfilled_too_early) {
#pragma omp parallel num_threads(2)
#pragma omp single
    {
        omp_event_handle_t event = 0; // NOLINT(*EnumCastOutOfRange): `detach` sets it
#pragma omp task detach(event) depend(out : x)
        y++;
#pragma omp task depend(in : x)
        {
            await(1);
            read_as(1); // streams-unordered
        }
        if (faulty) {
            omp_fulfill_event(event);
        }
        write_as(0); // earlier
        reach(1);
        if (!faulty) {
            omp_fulfill_event(event);
        }
    }
}

SCENARIO(last_of_many_dependent_tasks) {
    int *item = faulty ? &y : &x;
#pragma omp parallel num_threads(3)
#pragma omp single
    {
        for (int i = 0; i < 1000; i++) {
#pragma omp task depend(inout : x)
            write_as(i % 4);
        }
#pragma omp task depend(inout : x, y)
        write_as(5);
#pragma omp task depend(inout : x)
        {
            write_as(0); // earlier
            reach(1);
        }
#pragma omp task depend(in : item[0])
        {
            await(1);
            read_as(4); // streams-unordered
        }
    }
}
