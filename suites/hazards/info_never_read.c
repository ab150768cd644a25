// Fault: only the call's status is checked, so a factorisation that broke down is used.
// Rule: cuSOLVER, cusolverDn<t>potrf(): only devInfo tells that a matrix is not positive definite.
#include "suites/harness/handles.h"

static bool factorise(int n, double *a) {
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    int *info = case_info();
    int size = 0;
    CHECK(cusolverDnDpotrf_bufferSize(case_solver(), lower, n, case_device(a), n, &size));
    void *work = case_device(case_scratch(size));
    const cusolverStatus_t status =
        cusolverDnDpotrf(case_solver(), lower, n, case_device(a), n, // info-unread
                         work, size, case_device(info));
    case_wait(case_stream(0));
    if (case_faulty()) {
        return status == CUSOLVER_STATUS_SUCCESS; // FAULT
    }
    return status == CUSOLVER_STATUS_SUCCESS && case_read_info(info) == 0; // REPAIR
}

void run_case(void) {
    const int n = case_size(4, 64);
    double *matrix = case_positive_definite(n);
    EXPECT(factorise(n, case_produce(matrix)));
    matrix[n + 1] = -1;
    EXPECT(!factorise(n, case_produce(matrix)));
}
