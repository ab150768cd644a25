// Stale and unset data, and the bounds of sections.
#include "suites/hazards/variants/arrays.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

SCENARIO(update_from_is_missing) {
    double *x = present(1);
#pragma omp target // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] += 1;
    }
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    seen = x[LONG - 1]; // stale-host-copy
}

SCENARIO(to_in_place_of_tofrom) {
    double *x = filled(LONG, 1);
#pragma omp target data map(tofrom : x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = i;
    }
    seen = sum_of(x, LONG); // stale-host-copy
}

SCENARIO(inner_map_copies_nothing_back) {
    double *x = present(1);
#pragma omp target map(tofrom : x[0 : LONG]) // earlier
    x[LONG / 2] = 5;
#pragma omp target update from(x[LONG / 2 : 1]) if (!faulty)
    seen = sum_of(x, LONG); // stale-host-copy
}

SCENARIO(download_is_one_element_short) {
    double *x = present(1);
#pragma omp target // earlier
    for (int i = 0; i < LONG; i++) {
        x[i] = 3;
    }
#pragma omp target update from(x[0 : LONG - faulty])
    seen = sum_of(x, LONG); // stale-host-copy
}

// The halo shares its page with the interior.
SCENARIO(halo_of_integers_is_read_too_far) {
    int *x = calloc(LONG, sizeof *x);
#pragma omp target data map(to : x[0 : LONG])
    {
#pragma omp target // earlier
        for (int i = 0; i < LONG; i++) {
            x[i] = i + 1;
        }
#pragma omp target update from(x[0 : 3])
        for (int i = 0; i < 3 + faulty; i++) {
            seen = ((volatile int *)x)[i]; // stale-host-copy
        }
    }
}

SCENARIO(stale_array_is_written_to_a_file) {
    double *x = present(1);
    add_on_device(x, 1); // earlier
#pragma omp target update from(x[0 : LONG]) if (!faulty)
    FILE *file = tmpfile();
    seen = (double)fwrite(x, sizeof *x, LONG, file); // stale-host-copy
    fclose(file);
}

SCENARIO(library_result_stays_on_the_device) {
    double *x = present(1);
    double *y = present(2);
    copy(blas[0], LONG, x, y); // earlier
    cudaStreamSynchronize(streams[0]);
#pragma omp target update from(y[0 : LONG]) if (!faulty)
    seen = y[7]; // stale-host-copy
}

// By then the launches are no longer observed.
SCENARIO(last_download_of_a_long_loop_is_missing) {
    double *x = present(0);
    for (int step = 1; step <= 3000; step++) {
#pragma omp target parallel for // earlier
        for (int i = 0; i < LONG; i++) {
            x[i] += 1;
        }
#pragma omp target update from(x[0 : LONG]) if (step % (faulty ? 2900 : 1000) == 0)
    }
    seen = x[0]; // stale-host-copy
}

SCENARIO(update_to_is_missing) {
    double *x = present(1);
    double sum = 0;
    x[LONG / 3] = 2; // earlier
#pragma omp target update to(x[LONG / 3 : 1]) if (!faulty)
#pragma omp target map(sum) // stale-device-copy
    for (int i = 0; i < LONG; i++) {
        sum += x[i];
    }
}

SCENARIO(inner_map_copies_nothing_in) {
    double *x = present(1);
    memset(x, 0, LONG_BYTES); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
#pragma omp target map(to : x[0 : LONG]) // stale-device-copy
    for (int i = 0; i < LONG; i++) {
        x[i] *= 2;
    }
}

SCENARIO(host_resets_what_the_device_wrote) {
    double *x = present(1);
    add_on_device(x, 1);
    memset(x, 0, LONG_BYTES); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    add_on_device(x, 1); // stale-device-copy
}

// The host's copy had these zeros all along.
SCENARIO(host_sets_a_sum_back_to_zero) {
    double *x = present(0);
    add_on_device(x, 1);
    memset(x, 0, LONG_BYTES); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    add_on_device(x, 1); // stale-device-copy
}

SCENARIO(host_sets_a_sum_back_while_another_region_runs) {
    double *x = present(0);
    double *other = present(0);
    add_on_device(x, 1);
#pragma omp target nowait
    other[0] = slowly(1);
    usleep(100000);
    memset(x, 0, LONG_BYTES); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    add_on_device(x, 1); // stale-device-copy
#pragma omp taskwait
}

SCENARIO(host_copies_the_first_values_in_again) {
    const double *first = filled(LONG, 1);
    double *x = present(1);
    add_on_device(x, 1);
    memcpy(x, first, LONG_BYTES); // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
#pragma omp target // stale-device-copy
    x[LONG / 2] += 1;
}

SCENARIO(array_on_the_stack_is_changed) {
    double factors[4] = {1, 1, 1, 1};
    double *x = present(1);
#pragma omp target data map(to : factors)
    {
        factors[0] = 2.5;
#pragma omp target update to(factors) if (!faulty)
#pragma omp target // stale-device-copy
        x[0] *= factors[0];
    }
}

SCENARIO(library_reads_an_old_upload) {
    double *x = present(1);
    x[9] = 4; // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    copy(blas[0], LONG, x, ones(LONG)); // stale-device-copy
}

#pragma omp declare target
double table[LONG];
#pragma omp end declare target

SCENARIO(global_is_changed_on_the_host_alone) {
    double value = 0;
    table[LONG / 2] = 3; // earlier
#pragma omp target update to(table) if (!faulty)
#pragma omp target map(from : value) // stale-device-copy
    value = table[LONG / 2];
}

SCENARIO(alloc_in_place_of_to) {
    double *x = filled(LONG, 1);
#pragma omp target enter data map(alloc : x[0 : LONG]) // earlier
#pragma omp target update to(x[0 : LONG]) if (!faulty)
    add_on_device(x, 1); // unwritten
}

SCENARIO(from_in_place_of_tofrom) {
    int *counts = calloc(LONG, sizeof *counts);
    const bool clears = !faulty;
#pragma omp target teams distribute parallel for map(from : counts[0 : LONG]) // unwritten
    for (int i = 0; i < LONG; i++) {
        volatile int *count = &counts[i];
        if (clears) {
            *count = 0;
        }
        *count += i;
    }
}

SCENARIO(atomics_add_to_unset_memory) {
    int *total = omp_target_alloc(sizeof *total, omp_get_default_device()); // earlier
    const bool clears = !faulty;
#pragma omp target is_device_ptr(total) // unwritten
    {
        if (clears) {
            *total = 0;
        }
#pragma omp parallel for num_threads(32)
        for (int i = 0; i < N; i++) {
#pragma omp atomic
            *total += 1;
        }
    }
}

SCENARIO(region_indexes_into_the_next_section) {
    const int plane = 1024;
    double *u = filled(2 * plane, 1);
    double sum = 0;
#pragma omp target enter data map(to : u[0 : faulty ? plane : 2 * plane]) // earlier
#pragma omp target enter data map(to : u[plane : plane])
#pragma omp target map(sum) // out-of-bounds
    for (int i = 0; i < plane; i++) {
        sum += u[i] + u[plane + i];
    }
}

SCENARIO(loop_goes_one_element_too_far) {
    const int count = 4097;
    const int end = count + faulty;
    float *x = calloc(count + 1, sizeof *x);
    float sum = 0;
#pragma omp target map(to : x[0 : count]) map(sum) // out-of-bounds
    for (int i = 0; i < end; i++) {
        sum += x[i];
    }
}

SCENARIO(stencil_starts_before_its_section) {
    double *x = filled(LONG, 1);
    double *y = present(0);
    const int first = faulty ? 1 : 0;
#pragma omp target map(to : x[first : LONG - first]) // out-of-bounds
    for (int i = 1; i < LONG; i++) {
        y[i] = x[i - 1];
    }
}

SCENARIO(section_is_longer_than_the_allocation) {
    double *x = filled(LONG, 1);
#pragma omp target enter data map(to : x[2 : faulty ? LONG : LONG - 2]) // map-too-long
}
