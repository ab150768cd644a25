// Rule: devInfo names the failing minor at every size, even if that is the whole matrix.
// Source: cuSOLVER, cusolverDn<t>potrf().
#include "suites/harness/handles.h"

static int failing_minor(int n) {
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    double *matrix = case_positive_definite(n);
    matrix[n * n - 1] = -1;
    void *a = case_device(case_produce(matrix));
    int *info = case_info();
    int size = 0;
    CHECK(cusolverDnDpotrf_bufferSize(case_solver(), lower, n, a, n, &size));
    void *work = case_device(case_scratch(size));
    QUEUE(case_stream(0),
          cusolverDnDpotrf(case_solver(), lower, n, a, n, work, size, case_device(info)));
    case_wait(case_stream(0));
    return case_read_info(info);
}

void run_case(void) {
    EXPECT_EACH(i, 130, failing_minor(i + 1), i + 1);
}
