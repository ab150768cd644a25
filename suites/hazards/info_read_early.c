// Fault: devInfo is read before the factorisation has written it, so a failure looks like success.
// Rule: cuSOLVER, "Convention of Info": it is device memory, written in stream order.
#include "suites/harness/handles.h"

void run_case(void) {
    const int n = 16;
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    double *indefinite = case_positive_definite(n);
    indefinite[0] = -1;
    void *a = case_device(case_produce(indefinite));
    int *info = case_produce(case_as_floats(case_zeros(1), 1));
    int size = 0;
    CHECK(cusolverDnDpotrf_bufferSize(case_solver(), lower, n, a, n, &size));
    void *work = case_device(case_scratch(size));

    QUEUE(case_stream(0), // earlier
          cusolverDnDpotrf(case_solver(), lower, n, a, n, work, size, case_device(info)));
    if (!case_faulty()) {
        case_wait(case_stream(0)); // REPAIR
    }
    const int failing_minor = case_read_info(info); // FAULT: missing-wait

    case_wait(case_stream(0));
    EXPECT_EQUAL(failing_minor, 1);
}
