// Fault: MPI gets a device address, though it isn't GPU-aware, and reads it as host memory.
// Rule: MPICH's MPIX_GPU_query_support and Open MPI's MPIX_Query_cuda_support say whether it is.
#include "suites/harness/layers.h"
#include "suites/harness/streams.h" // keeps it off the host back end, where any address will do

void run_case(void) {
    if (case_faulty() && case_mpi_takes_device_addresses()) {
        case_skip("this MPI library is GPU-aware");
    }
    const int n = case_size(100, 500);
    const double *values = case_integers(n);
    double *x = case_produce(values);
    double *sum = case_nans(n);

    const double *part = case_device(x); // FAULT
    if (!case_faulty()) {
#pragma omp target update from(x[0 : n]) // REPAIR: send the host's copy
        part = x;
    }
    CHECK(MPI_Allreduce(part, sum, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD)); // device-pointer

    EXPECT_EACH(i, n, sum[i], sd_world().size * values[i]);
}
