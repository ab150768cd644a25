// The threads of a team. Their steps make the first thread's call come first.
#include "suites/hazards/variants/task_support.h"

#include <omp.h>

static bool is_first(void) {
    return omp_get_thread_num() == 0;
}

static bool is_second(void) {
    return omp_get_thread_num() == 1;
}

SCENARIO(threads_with_no_barrier) {
    write_as(2);
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
        if (is_first()) {
            write_as(0); // earlier
            reach(1);
        }
        if (!faulty) {
#pragma omp barrier
        }
        if (is_second()) {
            await(1);
            read_as(1); // streams-unordered
        }
    }
    write_as(2);
}

SCENARIO(loop_with_nowait) {
#pragma omp parallel num_threads(2)
    {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < 1; i++) {
            write_as(0); // earlier
            reach(1);
        }
        if (!faulty) {
#pragma omp for schedule(dynamic)
            for (int i = 0; i < 2; i++) {
                await(1);
            }
        }
        if (is_second()) {
            await(1);
            read_as(1); // streams-unordered
        }
    }
}

// LLVM's runtime reduces in a tree only in a team of more than four.
SCENARIO(reduction_is_a_barrier) {
#pragma omp parallel num_threads(6)
    {
        if (is_second()) {
            write_as(0); // earlier
            reach(1);
        }
        if (!faulty) {
#pragma omp for reduction(+ : x)
            for (int i = 0; i < 6; i++) {
                x += i;
            }
        }
        if (omp_get_thread_num() == 5) {
            await(1);
            read_as(1); // streams-unordered
        }
    }
}

SCENARIO(copyprivate_is_a_barrier) {
#pragma omp parallel num_threads(2)
    {
        int value = 0;
        if (is_first()) {
            write_as(0); // earlier
            reach(1);
        }
        if (!faulty) {
#pragma omp single copyprivate(value)
            value = 1;
        }
        if (is_second()) {
            await(1);
            read_as(1 + value); // streams-unordered
        }
    }
}

SCENARIO(barrier_completes_tasks) {
#pragma omp parallel num_threads(2)
    {
        if (is_first()) {
#pragma omp task
            {
                write_as(0); // earlier
                reach(1);
            }
        }
        if (!faulty) {
#pragma omp barrier
        }
        if (is_second()) {
            await(1);
            read_as(1); // streams-unordered
        }
    }
}

SCENARIO(critical_sections_with_two_names) {
#pragma omp parallel num_threads(2)
    if (is_first()) {
#pragma omp critical(data)
        write_as(0); // earlier
        reach(1);
    } else {
        await(1);
        if (faulty) {
#pragma omp critical
            read_as(1); // streams-unordered
        } else {
#pragma omp critical(data)
            write_as(1);
        }
    }
}

SCENARIO(two_locks) {
    omp_lock_t locks[2];
    omp_init_lock(&locks[0]);
    omp_init_lock(&locks[1]);
#pragma omp parallel num_threads(2)
    if (is_first()) {
        omp_set_lock(&locks[0]);
        write_as(0); // earlier
        reach(1);
        omp_unset_lock(&locks[0]);
    } else {
        await(1);
        while (!omp_test_lock(&locks[faulty])) {
        }
        read_as(1); // streams-unordered
        omp_unset_lock(&locks[faulty]);
    }
}

SCENARIO(nested_lock_given_up_too_early) {
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(2)
    if (is_first()) {
        omp_set_nest_lock(&lock);
        if (!faulty) {
            omp_set_nest_lock(&lock);
        }
        omp_unset_nest_lock(&lock);
        write_as(0); // earlier
        reach(1);
        if (!faulty) {
            omp_unset_nest_lock(&lock);
        }
    } else {
        await(1);
        omp_set_nest_lock(&lock);
        read_as(1); // streams-unordered
        omp_unset_nest_lock(&lock);
    }
}

SCENARIO(call_outside_the_ordered_block) {
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
#pragma omp ordered
        if (!faulty) {
            write_as(i);
        }
        if (faulty) {
            write_as(i); // streams-unordered
        }
    }
}

SCENARIO(doacross_posts_too_early) {
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
    for (int i = 0; i < 2; i++) {
#pragma omp ordered depend(sink : i - 1)
        if (!faulty) {
            write_as(i);
        }
#pragma omp ordered depend(source)
        if (faulty) {
            write_as(i); // streams-unordered
        }
    }
}

SCENARIO(league_of_teams) {
#pragma omp teams num_teams(faulty ? 2 : 1) thread_limit(1)
    write_as(omp_get_team_num()); // streams-unordered
    read_as(2);
}

SCENARIO(serial_region_completes_its_tasks) {
#pragma omp parallel if (0)
    for (int i = 0; i < (faulty ? 2 : 1); i++) {
#pragma omp task
        write_as(i); // streams-unordered
    }
    read_as(2);
}

SCENARIO(threads_share_a_handle) {
#pragma omp parallel num_threads(2)
    if (is_first()) {
#pragma omp critical
        cublasSetStream_v2(blas[0], streams[1]); // earlier
        reach(1);
    } else {
        await(1);
        if (!faulty) {
#pragma omp critical
            y++;
        }
        queue_write(blas[0]); // shared-handle
    }
}

// Setting the stream that it has already changes nothing.
SCENARIO(threads_share_a_plan) {
    int plan = 0;
    cufftPlan1d(&plan, N, Z2Z, 1);
#pragma omp parallel num_threads(2)
    if (is_first()) {
        cufftSetStream(plan, streams[0]); // earlier
        reach(1);
    } else {
        await(1);
        cufftSetStream(plan, streams[faulty]); // shared-handle
    }
}
