// Fault: a region reads a Cholesky factor with no wait. Some cuSOLVER routines block, which
// teaches the habit, but potrf doesn't.
// Rule: cuSOLVER, "Parallelism with Streams".
#include "suites/harness/handles.h"

void run_case(void) {
    const int n = 16;
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    const double *matrix = case_positive_definite(n);
    double *a = case_produce(matrix);
    void *info = case_device(case_info());
    int size = 0;
    CHECK(cusolverDnDpotrf_bufferSize(case_solver(), lower, n, case_device(a), n, &size));
    void *work = case_device(case_scratch(size));

    QUEUE(case_stream(0), // earlier
          cusolverDnDpotrf(case_solver(), lower, n, case_device(a), n, work, size, info));
    if (!case_faulty()) {
        case_wait(case_stream(0)); // REPAIR
    }
    const double *factor = case_consume(a); // FAULT: missing-wait

    case_wait(case_stream(0));
    EXPECT_NEAR(i, 1, factor[0], sqrt(matrix[0]), 4 * DBL_EPSILON * sqrt(matrix[0]));
}
