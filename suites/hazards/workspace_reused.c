// Fault: the workspace that geqrf asked for is reused for ormqr, which needs more when there are
// many right-hand sides.
// Rule: cuSOLVER, cusolverDn<t>ormqr(): its size comes from its own bufferSize routine.
#include "suites/harness/handles.h"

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
    double *work = case_scratch(larger);
    CHECK(cusolverDnDgeqrf(case_solver(), n, n, a, n, tau, case_device(work), size,
                           case_device(info)));
    CHECK(cusolverDnDormqr(case_solver(), CUBLAS_SIDE_LEFT, CUBLAS_OP_T, n, sides, n, a, n, tau,
                           case_device(b), n, case_device(work), size, case_device(info)));
    case_wait(case_stream(0));
    EXPECT_EQUAL(case_read_info(info), 0);
    const double *neighbour = (double *)case_consume(work) + size;
    EXPECT_EACH(i, larger + 1 - size, isnan(neighbour[i]) != 0, 1);

    // Q keeps lengths, to n roundings in each of n reflections.
    const double *result = case_consume(b);
    EXPECT_NEAR(i, 1, *case_product(1, 1, n, result, result), *case_product(1, 1, n, input, input),
                n * n * n * DBL_EPSILON);
}
