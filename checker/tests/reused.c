// Correct programs that throw values away, use buffers again, and share arrays among tasks. They
// print what they find, and the checker must change none of it and find nothing.
#include "suites/hazards/variants/arrays.h"

#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The device sets only its first elements.
static double *downloaded_scratch(void) {
    double *scratch = malloc(LONG_BYTES);
#pragma omp target map(from : scratch[0 : LONG])
    for (int i = 0; i < 10; i++) {
        scratch[i] = i;
    }
    return scratch;
}

SCENARIO(only_the_set_part_of_a_download_is_read) {
    double *scratch = downloaded_scratch();
    printf("%g\n", sum_of(scratch, 10));
    free(scratch);
    double *zeros = calloc(LONG, sizeof *zeros);
    printf("%g\n", sum_of(zeros, LONG));
    free(zeros);
}

SCENARIO(unset_download_is_filled_by_a_team) {
    double *x = downloaded_scratch();
#pragma omp parallel for num_threads(4) schedule(static, 100)
    for (int i = 0; i < LONG; i++) {
        x[i] = 0;
    }
#pragma omp target data map(tofrom : x[0 : LONG])
    add_on_device(x, 1);
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(unset_download_is_filled_from_a_file) {
    double *x = downloaded_scratch();
    printf("%zd\n", read(open("/dev/zero", O_RDONLY), x, LONG_BYTES));
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(unset_download_is_filled_by_a_message) {
    double *x = downloaded_scratch();
    MPI_Allgather(filled(LONG, 2), LONG, MPI_DOUBLE, x, LONG, MPI_DOUBLE, MPI_COMM_SELF);
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(unset_download_is_replaced_by_the_next) {
    double *x = downloaded_scratch();
#pragma omp target map(tofrom : x[0 : LONG])
    for (int i = 0; i < LONG; i++) {
        x[i] = 3;
    }
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(rows_with_unset_padding_are_copied_whole) {
    const int pitch = 100;
    double *rows = malloc(LONG_BYTES);
    double *inbox = filled(LONG, 0);
#pragma omp target map(from : rows[0 : LONG])
    for (int i = 0; i < LONG; i++) {
        if (i % pitch < 90) {
            rows[i] = 1;
        }
    }
    MPI_Allgather(rows, LONG, MPI_DOUBLE, inbox, LONG, MPI_DOUBLE, MPI_COMM_SELF);
    printf("%g\n", sum_of(inbox + pitch, 90));
}

SCENARIO(work_array_is_uploaded_but_set_before_each_use) {
    double *work = filled(LONG, 0);
    double sum = 0;
#pragma omp target map(to : work[0 : LONG])
    for (int i = 0; i < LONG; i++) {
        work[i] = 1;
    }
#pragma omp target data map(to : work[0 : LONG])
    {
#pragma omp target
        for (int i = 0; i < LONG; i++) {
            work[i] = 2;
        }
#pragma omp target map(sum)
        sum = work[LONG / 2];
    }
    printf("%g\n", sum);
}

// Each round gives the array the values that it had.
SCENARIO(input_is_refilled_for_each_solve_in_place) {
    double *x = filled(LONG, 0);
    double first = 0;
#pragma omp target map(to : x[0 : LONG]) map(from : first)
    first = ++x[0];
    memset(x, 0, LONG_BYTES);
#pragma omp target map(to : x[0 : LONG]) map(first)
    first += ++x[0];
    printf("%g\n", first);
}

static void send_and_print(const double *array, int count) {
    double *inbox = filled(count, 0);
    MPI_Allgather(array, count, MPI_DOUBLE, inbox, count, MPI_DOUBLE, MPI_COMM_SELF);
    printf("%g\n", sum_of(inbox, count));
}

// The first and the last page of such an array can't be watched.
SCENARIO(static_array_is_refilled_with_the_values_that_it_had) {
    static double x[LONG];
#pragma omp target enter data map(to : x)
    add_on_device(x, 1);
    memset(x, 0, sizeof x);
    send_and_print(x, LONG);
}

SCENARIO(array_on_the_stack_receives_the_values_that_it_had) {
    double x[4] = {0};
#pragma omp target data map(to : x)
    {
#pragma omp target
        x[1] = 1;
        MPI_Allgather(filled(4, 0), 4, MPI_DOUBLE, x, 4, MPI_DOUBLE, MPI_COMM_SELF);
        send_and_print(x, 4);
    }
}

__attribute__((noinline)) static double solve_afresh(double *x) {
    double last = 0;
#pragma omp target map(to : x[0 : LONG]) map(from : last)
    last = x[LONG - 1] *= 2;
    return last;
}

SCENARIO(benchmark_warms_up_and_repeats) {
    double *x = filled(LONG, 1);
    printf("%g\n", solve_afresh(x));
    for (int round = 0; round < 3; round++) {
        printf("%g\n", solve_afresh(x));
    }
}

SCENARIO(each_round_is_reset_by_an_update) {
    double *x = present(1);
    for (int round = 0; round < 3; round++) {
#pragma omp target update to(x[0 : LONG])
        add_on_device(x, 1);
    }
#pragma omp target update from(x[0 : LONG])
    printf("%g\n", sum_of(x, LONG));
}

// The device's copy gets a pointer of its own, which the host has no use for.
SCENARIO(structure_is_copied_deeply_by_hand) {
    struct grid {
        double *values;
        double settings[100];
    } *grid = calloc(1, sizeof *grid);
    grid->values = present(1);
    double *address = on_device(grid->values);
#pragma omp target map(to : grid[0 : 1]) is_device_ptr(address)
    grid->values = address;
#pragma omp target enter data map(to : grid[0 : 1])
    printf("%g\n", grid->values[0]);
}

// The blocks share pages.
SCENARIO(tasks_fill_blocks_while_others_are_uploaded) {
    const int block = LONG / 50;
    double *x = present(0);
#pragma omp parallel num_threads(3)
#pragma omp single
    for (int start = 0; start < LONG; start += block) {
#pragma omp task depend(out : x[start])
        for (int i = start; i < start + block; i++) {
            x[i] = i;
        }
#pragma omp target update to(x[start : block]) nowait depend(in : x[start])
    }
    add_on_device(x, 1);
#pragma omp target update from(x[0 : LONG])
    printf("%g\n", sum_of(x, LONG));
}

SCENARIO(task_reads_what_is_being_uploaded) {
    double *x = present(1);
    double sum = 0;
#pragma omp task shared(sum)
    sum = sum_of(x, LONG);
#pragma omp target update to(x[0 : LONG])
#pragma omp taskwait
    printf("%g\n", sum);
}

SCENARIO(tasks_use_files_and_free_their_arrays) {
    const int file = open("/dev/zero", O_RDWR);
    double *x = filled(LONG, 1);
#pragma omp task
    {
        printf("%zd\n", write(file, x, LONG_BYTES));
        free(x);
        double *again = malloc(LONG_BYTES);
        printf("%zd\n", read(file, again, LONG_BYTES));
        printf("%g\n", sum_of(again, LONG));
        free(again);
    }
    double *y = present(2);
#pragma omp target update from(y[0 : LONG])
#pragma omp taskwait
}

// Asking for the address takes a reference and gives it back.
SCENARIO(address_is_asked_for_beside_a_region) {
    double *x = present(1);
#pragma omp target nowait
    x[0] = 2;
    for (int round = 0; round < 2; round++) {
#pragma omp target data use_device_ptr(x)
        printf("%d\n", x != NULL);
    }
#pragma omp taskwait
}

// Whichever comes first makes the mapping.
SCENARIO(region_maps_all_that_is_being_prefetched) {
    double *x = filled(LONG, 1);
    double last = 0;
#pragma omp target enter data map(to : x[0 : LONG]) nowait
#pragma omp target map(to : x[0 : LONG]) map(from : last)
    last = x[LONG - 1];
#pragma omp taskwait
    printf("%g\n", last);
}

SCENARIO(copy_of_an_unset_array_is_overwritten) {
    double *x = filled(LONG, 1);
    double *y = present(0);
#pragma omp target enter data map(alloc : x[0 : LONG])
    cudaMemcpyAsync(on_device(y), on_device(x), LONG_BYTES, WITHIN_DEVICE, streams[0]);
    cudaStreamSynchronize(streams[0]);
#pragma omp target update to(x[0 : LONG])
    cudaMemcpyAsync(on_device(y), on_device(x), LONG_BYTES, WITHIN_DEVICE, streams[0]);
    cudaStreamSynchronize(streams[0]);
    add_on_device(y, 1);
#pragma omp target update from(y[0 : LONG])
    printf("%g\n", sum_of(y, LONG));
}

// A GPU has no instruction for this update, so it loads the number and swaps it.
SCENARIO(unordered_regions_update_one_number_atomically) {
    float count = 0;
#pragma omp target data map(count)
    {
        for (int region = 0; region < 2; region++) {
#pragma omp target map(count) nowait
            for (int i = 0; i < 100; i++) {
#pragma omp atomic update
                count = count + 1.0; // NOLINT(*-narrowing-conversions)
            }
        }
#pragma omp taskwait
    }
    printf("%g\n", count);
}
