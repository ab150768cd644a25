// Faults inside one region on a GPU.
#include "suites/hazards/variants/arrays.h"

enum {
    TEAMS = 4,
    WIDTH = 64,
};

static double *counting(void) {
    double *x = filled(LONG, 0);
    for (int i = 0; i < LONG; i++) {
        x[i] = i;
    }
    return x;
}

SCENARIO(reduction_is_missing) {
    const double *x = counting();
    double sum = 0;
    if (faulty) {
#pragma omp target teams distribute parallel for map(to : x[0 : LONG]) map(tofrom : sum)
        for (int i = 0; i < LONG; i++) {
            sum += x[i]; // earlier, and kernel-race
        }
    } else {
#pragma omp target teams distribute parallel for map(to : x[0 : LONG]) reduction(+ : sum)
        for (int i = 0; i < LONG; i++) {
            sum += x[i];
        }
    }
    seen = sum;
}

SCENARIO(atomic_is_missing) {
    double *bins = filled(WIDTH, 0);
    const bool is_careless = faulty;
#pragma omp target teams distribute parallel for map(tofrom : bins[0 : WIDTH])
    for (int i = 0; i < LONG; i++) {
        if (is_careless) {
            bins[i % WIDTH] += i; // earlier, and kernel-race
        } else {
#pragma omp atomic
            bins[i % WIDTH] += i;
        }
    }
}

SCENARIO(private_is_missing) {
    double *x = counting();
    double pair[2] = {0};
    if (faulty) {
#pragma omp target teams distribute parallel for map(tofrom : x[0 : LONG], pair)
        for (int i = 0; i < LONG; i++) {
            x[i] = (pair[0] = x[i]) * 2; // earlier, and kernel-race
        }
    } else {
#pragma omp target teams distribute parallel for map(tofrom : x[0 : LONG]) private(pair)
        for (int i = 0; i < LONG; i++) {
            x[i] = (pair[0] = x[i]) * 2;
        }
    }
}

SCENARIO(stencil_works_in_place) {
    double *x = counting();
    double *y = faulty ? x : counting();
#pragma omp target enter data map(to : x[0 : LONG])
#pragma omp target enter data map(to : y[0 : LONG])
#pragma omp target teams distribute parallel for
    for (int i = 0; i < LONG - 1; i++) {
        const double next = x[i + 1]; // earlier
        y[i] = next + 1;              // kernel-race
    }
}

SCENARIO(loop_has_nowait) {
    double *x = present(1);
    double *y = present(0);
    const bool is_careless = faulty;
#pragma omp target teams distribute num_teams(TEAMS) thread_limit(WIDTH)
    for (int start = 0; start < TEAMS * WIDTH; start += WIDTH) {
        y[LONG - 1 - start] += 1;
#pragma omp parallel
        {
#pragma omp for nowait
            for (int i = 0; i < WIDTH; i++) {
                x[start + i] = i; // earlier
            }
            if (!is_careless) {
#pragma omp barrier
            }
#pragma omp for
            for (int i = 0; i < WIDTH; i++) {
                y[start + i] = x[start + WIDTH - 1 - i]; // kernel-race
            }
        }
    }
}

SCENARIO(variable_of_a_team_lacks_a_reduction) {
    double *x = present(1);
    const bool is_careless = faulty;
#pragma omp target teams distribute num_teams(TEAMS) thread_limit(WIDTH)
    for (int start = 0; start < TEAMS * WIDTH; start += WIDTH) {
        double sum = 0;
#pragma omp parallel for
        for (int i = 0; i < WIDTH; i++) {
            if (is_careless) {
                sum += x[start + i] * i; // earlier, and kernel-race
            } else {
#pragma omp atomic
                sum += x[start + i] * i;
            }
        }
        x[start] = sum;
    }
}

SCENARIO(region_reads_what_was_not_copied) {
    double *x = counting();
    double *y = filled(LONG, 0);
#pragma omp target enter data map(to : x[0 : LONG]) map(alloc : y[0 : LONG])
#pragma omp target update to(y[0 : LONG]) if (!faulty)
#pragma omp target teams distribute parallel for
    for (int i = 0; i < LONG; i++) {
        const double term = x[i];
        const double old = y[i]; // unwritten
        y[i] = old + term;
    }
}
