// Fault: the workspace that geqrf asked for is reused for ormqr, which needs more when there are
// many right-hand sides.
// Rule: cuSOLVER, cusolverDn<t>ormqr(): its size comes from its own bufferSize routine.
#include "suites/harness/handles.h"

static const double unused = -12345;

// The workspace is large, so it never leaves the device.
static double *new_workspace(int count) {
    double *work = omp_target_alloc(count * sizeof *work, omp_get_default_device());
    EXPECT(work != NULL);
#pragma omp target teams distribute parallel for is_device_ptr(work)
    for (int i = 0; i < count; i++) {
        work[i] = unused;
    }
    return work;
}

static int count_used(const double *work, int first, int end) {
    int used = 0;
#pragma omp target teams distribute parallel for is_device_ptr(work) reduction(+ : used)
    for (int i = first; i < end; i++) {
        used += work[i] != unused;
    }
    return used;
}

void run_case(void) {
    const int n = 16;
    const int sides = 40000; // with 10000, cuSOLVER 12.0.4 stays within the smaller workspace
    const double *input = case_reals((size_t)n * sides);
    void *a = case_device(case_produce(case_positive_definite(n)));
    void *tau = case_device(case_scratch(n));
    double *b = case_produce(input);
    int *info = case_info();

    int size = 0;
    CHECK(cusolverDnDgeqrf_bufferSize(case_solver(), n, n, a, n, &size)); // FAULT
    int needed = 0;
    CHECK(cusolverDnDormqr_bufferSize(case_solver(), CUBLAS_SIDE_LEFT, CUBLAS_OP_T, n, sides, n, a,
                                      n, tau, case_device(b), n, &needed));
    const int larger = needed > size ? needed : size;
    if (!case_faulty()) {
        size = larger; // REPAIR
    }

    // The room past `size` stands for the neighbouring buffer.
    double *work = new_workspace(larger + 1);
    CHECK(cusolverDnDgeqrf(case_solver(), n, n, a, n, tau, work, size, case_device(info)));
    CHECK(cusolverDnDormqr(case_solver(), CUBLAS_SIDE_LEFT, CUBLAS_OP_T, // small-workspace
                           n, sides, n, a, n, tau, case_device(b), n, work, size,
                           case_device(info)));
    case_wait(case_stream(0));
    EXPECT_EQUAL(case_read_info(info), 0);
    const int used_in_neighbour = count_used(work, size, larger + 1);
    omp_target_free(work, omp_get_default_device());
    EXPECT_EQUAL(used_in_neighbour, 0);

    // Q keeps lengths, to n roundings in each of n reflections.
    const double *result = case_consume(b);
    EXPECT_NEAR(i, 1, *case_product(1, 1, n, result, result), *case_product(1, 1, n, input, input),
                n * n * n * DBL_EPSILON);
}
