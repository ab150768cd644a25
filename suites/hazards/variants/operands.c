// What exactly a library routine reads and writes, and what its statuses mean.
#include "suites/hazards/variants/openmp.h"

#include <stdlib.h>

enum {
    SIDE = 8, // of a matrix with N elements
    BATCH = 3,
};

static const double zero = 0;
static const double one = 1;

// Only `count` elements are uploaded.
static double *set_in_part(double *array, int first, int count) {
#pragma omp target update to(array[first : count])
    return array;
}

// Only the elements that lie at least `from` below the diagonal are set.
static double *lower_triangle(int from) {
    double *a = unset(N);
    for (int column = 0; column + from < SIDE; column++) {
        set_in_part(a, column * SIDE + column + from, SIDE - column - from);
    }
    return on_device(a);
}

SCENARIO(wrong_triangle_is_named) {
    const double *a = lower_triangle(0);
    double *x = on_device(ones(N));
    cublasDtrmv_v2(blas[0], faulty ? UPPER : LOWER, 0, 0, SIDE, a, SIDE, x, 1); // unwritten
}

SCENARIO(unit_diagonal_is_not_declared) {
    const double *a = lower_triangle(1);
    double *x = on_device(ones(N));
    cublasDtrmv_v2(blas[0], LOWER, 0, !faulty, SIDE, a, SIDE, x, 1); // unwritten
}

SCENARIO(result_has_only_one_triangle) {
    const double *a = on_device(ones(N));
    double *c = on_device(unset(N));
    double *x = on_device(ones(N));
    cublasDsyrk_v2(blas[0], LOWER, 0, SIDE, SIDE, &one, a, SIDE, &zero, c, SIDE);
    cublasDtrmv_v2(blas[0], faulty ? UPPER : LOWER, 0, 0, SIDE, c, SIDE, x, 1); // unwritten
}

// An upper band doesn't use its first element, and a lower one its last.
SCENARIO(band_has_an_unused_corner) {
    const double *a = on_device(set_in_part(unset(N), 1, 2 * SIDE - 1));
    double *x = on_device(ones(N));
    cublasDtbmv_v2(blas[0], faulty ? LOWER : UPPER, 0, 0, SIDE, 1, a, 2, x, 1); // unwritten
}

SCENARIO(packed_triangle_lacks_its_tail) {
    const double *a = on_device(set_in_part(unset(N), 0, SIDE * (SIDE + 1) / 2 - faulty));
    double *x = on_device(ones(N));
    cublasDtpmv_v2(blas[0], LOWER, 0, 0, SIDE, a, x, 1); // unwritten
}

SCENARIO(updated_vector_lacks_its_tail) {
    const double *a = on_device(ones(N));
    double *x = on_device(set_in_part(unset(N), 0, SIDE - faulty));
    cublasDtrmv_v2(blas[0], LOWER, 0, 0, SIDE, a, SIDE, x, 1); // unwritten
}

SCENARIO(factor_on_the_device_is_not_zero) {
    double *factors = unset(2);
    factors[0] = 1;
    factors[1] = faulty;
    const double *alpha = on_device(set_in_part(factors, 0, 2));
    const double *a = on_device(ones(N));
    double *c = on_device(unset(N));
    cublasSetPointerMode_v2(blas[0], SCALARS_ON_DEVICE);
    cublasDsyrk_v2(blas[0], LOWER, 0, SIDE, SIDE, alpha, a, SIDE, alpha + 1, c, SIDE); // unwritten
}

SCENARIO(streams_share_a_matrix_by_triangles) {
    const double *a = on_device(ones(N));
    double *c = on_device(ones(N));
    double *x = on_device(ones(N));
    cublasDsyrk_v2(blas[0], LOWER, 0, SIDE, SIDE, &one, a, SIDE, &one, c, SIDE); // earlier
    cublasDtrmv_v2(blas[1], UPPER, 0, !faulty, SIDE, c, SIDE, x, 1); // streams-unordered
}

SCENARIO(only_the_first_status_of_a_batch_is_read) {
    double *a = unset(BATCH);
    a[0] = a[1] = 1;
    double *elements = on_device(set_in_part(a, 0, BATCH));
    double *const pointers[BATCH] = {elements, elements + 1, elements + 2};
    double **table = (double **)on_device(unset(BATCH));
    cudaMemcpyAsync((void *)table, (const void *)pointers, sizeof pointers, TO_DEVICE, streams[0]);
    int *info = (int *)on_device(unset(BATCH));
    cublasDgetrfBatched(blas[0], 1, table, 1, NULL, info, BATCH); // info-unread
    int statuses[BATCH];
    cudaMemcpyAsync(statuses, info, (faulty ? 1 : BATCH) * sizeof(int), TO_HOST, streams[0]);
}

// cuBLAS refuses factors of two types.
static int multiply(const double *a, int b_type, double *c, int algorithm) {
    return cublasGemmEx(blas[0], 0, 0, SIDE, SIDE, SIDE, &one, a, REAL_64, SIDE, a, b_type, SIDE,
                        &zero, c, REAL_64, SIDE, COMPUTE_64, algorithm);
}

SCENARIO(refusal_is_ignored) {
    const double *a = on_device(ones(N));
    double *c = on_device(unset(N));
    multiply(a, faulty ? REAL_32 : REAL_64, c, DEFAULT_ALGORITHM); // failed-call
}

SCENARIO(algorithms_are_tried) {
    const double *a = on_device(ones(N));
    double *c = on_device(unset(N));
    for (int algorithm = 0; algorithm < 4; algorithm++) {
        multiply(a, REAL_32, c, algorithm);
    }
}

SCENARIO(another_routine_steps_in) {
    const double *a = on_device(ones(N));
    double *c = on_device(unset(N));
    if (multiply(a, REAL_32, c, DEFAULT_ALGORITHM) != 0) {
        cublasDgemm_v2(blas[0], 0, 0, SIDE, SIDE, SIDE, &one, a, SIDE, a, SIDE, &zero, c, SIDE);
    }
}
