// OpenMP programs that crash, hang, make a NaN, give another answer or waste their transfers. The
// line that must be named ends with the comment "here".
#include "suites/hazards/variants/scenario.h"

#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    N = 1 << 16,
    ODD_ONE = 777,
    STEPS = 10,
};

static double *filled(double value) {
    double *array = malloc(N * sizeof *array);
    for (int i = 0; i < N; i++) {
        array[i] = value + i % 7;
    }
    return array;
}

static void finish(double *array) {
    printf("%g\n", array[ODD_ONE]);
    free(array);
}

static int start_mpi(void) {
    int rank = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static void double_all(double *x) {
#pragma omp target teams distribute parallel for map(tofrom : x[0 : N])
    for (int i = 0; i < N; i++) {
        x[i] *= 2;
    }
}

SCENARIO(host_crashes) {
    double *x = filled(1);
    double_all(x);
    volatile double *place = faulty ? NULL : x; // NOLINTNEXTLINE(*.NullDereference)
    *place = 1;                                 // here
    finish(x);
}

SCENARIO(region_crashes) {
    double *x = filled(1);
    const size_t stride = faulty ? 1ULL << 37 : 0;
#pragma omp target teams distribute parallel for map(tofrom : x[0 : N])
    for (int i = 0; i < N; i++) {
        x[i + (i == ODD_ONE) * stride] = i; // here
    }
    finish(x);
}

// The loop's bound, of about half a minute on a GPU, is only there to spare the machine.
SCENARIO(region_waits_for_a_flag) {
    int flag = !faulty;
    double *x = filled(1);
#pragma omp target teams num_teams(2) thread_limit(128) map(tofrom : flag, x[0 : N])
#pragma omp parallel
    {
        int seen = omp_get_thread_num() != 0;
        for (long polls = 0; !seen && polls < 200000000; polls++) {
#pragma omp atomic read
            seen = flag; // here
        }
#pragma omp barrier
        x[128 * omp_get_team_num() + omp_get_thread_num()] = 0;
    }
    finish(x);
}

SCENARIO(one_rank_never_comes) {
    const int rank = start_mpi();
    double *x = filled(1);
    double_all(x);
    while (faulty && rank == 1) {
        sleep(1);
    }
    MPI_Barrier(MPI_COMM_WORLD); // here
    MPI_Finalize();
    finish(x);
}

SCENARIO(root_of_a_negative) {
    double *x = filled(1);
    double *y = filled(0);
    x[ODD_ONE] = faulty ? -1 : 1;
#pragma omp target data map(to : x[0 : N]) map(from : y[0 : N])
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++) {
            const double root = sqrt(x[i]); // here
            y[i] = 2 * root + 1;
        }
        double_all(y);
    }
    free(x);
    finish(y);
}

SCENARIO(quotient_fails_late) {
    const int last = getenv("MANY_STEPS") != NULL ? 100000 : 1000;
    float *x = calloc(1024, sizeof *x);
#pragma omp target data map(tofrom : x[0 : 1024])
    for (int step = 1; step <= last + STEPS; step++) {
        const int target = faulty ? last : -1;
#pragma omp target teams distribute parallel for
        for (int i = 0; i < 1024; i++) {
            const float gap = (float)(abs(step - target) + abs(i - ODD_ONE));
            x[i] = 1 + gap * x[i] / (2 * gap); // here
        }
    }
    printf("%g\n", x[ODD_ONE]);
    free(x);
}

SCENARIO(nan_is_uploaded) {
    double *x = filled(1);
    x[ODD_ONE] = faulty ? NAN : 1;
    double *y = filled(0);
#pragma omp target enter data map(to : x[0 : N]) // here
#pragma omp target teams distribute parallel for map(from : y[0 : N])
    for (int i = 0; i < N; i++) {
        y[i] = 2 * x[i] + 1;
    }
#pragma omp target exit data map(delete : x[0 : N])
    free(x);
    finish(y);
}

// Only shaking fills new memory with NaN.
SCENARIO(nan_is_in_unset_memory) {
    double *x = filled(1);
    double *y = filled(0);
#pragma omp target enter data map(alloc : x[0 : N]) // here
#pragma omp target update if (!faulty) to(x[0 : N])
#pragma omp target teams distribute parallel for map(from : y[0 : N])
    for (int i = 0; i < N; i++) {
        y[i] = 0 * x[i] + 1;
    }
#pragma omp target exit data map(delete : x[0 : N])
    free(x);
    finish(y);
}

SCENARIO(integers_look_like_nan) {
    const int values[] = {-1, INT_MAX, -4194304, INT_MIN};
    int *narrow = calloc(N, sizeof *narrow);
    long *wide = calloc(N, sizeof *wide);
    for (int step = 0; step < 4; step++) {
        const int value = values[step];
#pragma omp target teams distribute parallel for map(tofrom : narrow[0 : N], wide[0 : N])
        for (int i = 0; i < N; i++) {
            narrow[i] = i % 5 == 0 ? value : i;
            wide[i] = i % 3 == 0 ? LONG_MAX : value;
        }
    }
    printf("%d %ld\n", narrow[0], wide[0]);
    free(narrow);
    free(wide);
}

// It stands for a compiler's fault, or for code that only a device runs. The rest rounds otherwise.
SCENARIO(device_computes_otherwise) {
    double *x = filled(1);
    double *y = filled(0);
#pragma omp target data map(tofrom : x[0 : N]) map(alloc : y[0 : N])
    for (int step = 1; step <= STEPS; step++) {
        const double error = faulty && step == STEPS - 2 ? 0.5 : 0;
#pragma omp target teams distribute parallel for
        for (int i = 1; i < N - 1; i++) {
            const double rounding = omp_is_initial_device() ? 1 : 1 + 0x1p-52;
            y[i] = rounding * (x[i - 1] + x[i + 1]) / 2;
        }
#pragma omp target teams distribute parallel for // here
        for (int i = 1; i < N - 1; i++) {
            x[i] = y[i] + (i == ODD_ONE && !omp_is_initial_device() ? error : 0);
        }
    }
    free(y);
    finish(x);
}

// This stands for an MPI that adds in the order in which its messages come.
static void add_unevenly(void *terms, void *sums, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) {
        ((double *)sums)[i] += ((double *)terms)[i] + (faulty ? 1e-15 * getpid() : 0);
    }
}

SCENARIO(reduction_differs) {
    start_mpi();
    MPI_Op sum;
    MPI_Op_create(add_unevenly, true, &sum);
    double *x = filled(1);
    double_all(x);
    MPI_Allreduce(MPI_IN_PLACE, x, N, MPI_DOUBLE, sum, MPI_COMM_WORLD); // here
    double_all(x);
    MPI_Finalize();
    finish(x);
}

SCENARIO(maps_in_a_loop) {
    double *weights = filled(1);
    double *x = filled(2);
#pragma omp target data if (!faulty) map(to : weights[0 : N]) map(tofrom : x[0 : N])
    for (int step = 0; step < STEPS; step++) {
#pragma omp target teams distribute parallel for map(tofrom : weights[0 : N], x[0 : N]) // here
        for (int i = 0; i < N; i++) {
            x[i] += weights[i];
        }
    }
    free(weights);
    finish(x);
}

SCENARIO(output_is_uploaded) {
    double *y = filled(0);
#pragma omp target data if (!faulty) map(from : y[0 : N])
#pragma omp target teams distribute parallel for map(tofrom : y[0 : N]) // here
    for (int i = 0; i < N; i++) {
        y[i] = i;
    }
    finish(y);
}

// The host reads each download and changes each upload, if only in one element.
SCENARIO(updates_in_a_loop) {
    double *x = filled(1);
#pragma omp target data map(to : x[0 : N])
    for (int step = 0; step < STEPS; step++) {
        double_all(x);
#pragma omp target update from(x[0 : N]) // here
        if (!faulty || step == STEPS - 1) {
            x[N - 1 - step] += x[step];
        }
#pragma omp target update if (!faulty && step < STEPS - 1) to(x[0 : N])
    }
    finish(x);
}

int main(int argc, char **argv) {
    choose_scenario(argc, argv)->run();
    return 0;
}
