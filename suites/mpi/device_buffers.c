// Rule: an MPI library that says it is GPU-aware sends from and receives into device addresses.
// Source: MPICH's MPIX_GPU_query_support, and Open MPI's MPIX_Query_cuda_support.
#include "suites/harness/layers.h"

void run_case(void) {
    if (!case_mpi_takes_device_addresses()) {
        case_skip("this MPI library is not GPU-aware");
    }
    const int n = case_size(1, 200000);
    const int rank = sd_world().rank;
    const int partner = 1 - rank;
    const double *values = case_integers(n);
    double *sent = case_produce(case_nans(n));
    double *received = case_produce(case_nans(n));
    case_queue_scale(case_layer_stream(0), n, rank + 1, case_produce(values), sent);
    sd_stream_wait(case_layer_stream(0));
    CHECK(MPI_Sendrecv(case_device(sent), n, MPI_DOUBLE, partner, 0, case_device(received), n,
                       MPI_DOUBLE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    const double *result = case_consume(received);
    EXPECT_EACH(i, n, result[i], (partner + 1) * values[i]);
}
