// Fault: a halo is uploaded while its receive is still pending.
// Rule: MPI 4.0, "Nonblocking Communication": a receive owns its buffer until it is completed.
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = case_size(4000, 8000);
    const int partner = 1 - sd_world().rank;
    const double *edge = case_reals(n);
    double *halo = case_produce(case_nans(n));
    MPI_Request request = MPI_REQUEST_NULL;

    CHECK(MPI_Irecv(halo, n, MPI_DOUBLE, partner, 0, MPI_COMM_WORLD, &request)); // earlier
    if (case_faulty()) {
#pragma omp target update to(halo[0 : n]) // FAULT: request-unfinished
    }
    CHECK(MPI_Barrier(MPI_COMM_WORLD)); // stands for a partner that is late
    CHECK(MPI_Send(edge, n, MPI_DOUBLE, partner, 0, MPI_COMM_WORLD));
    CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    if (!case_faulty()) {
#pragma omp target update to(halo[0 : n]) // REPAIR
    }

    const double *result = case_consume(halo);
    EXPECT_EACH(i, n, result[i], edge[i]);
}
