// Fault: a barrier stands in for the stream wait before a library result is summed over ranks.
// Rule: MPI 4.0, MPI_Barrier: it waits for the ranks, and knows nothing of their streams.
#include "offload/shake.h"
#include "suites/harness/layers.h"

void run_case(void) {
    const int n = case_size(100, 1000);
    const double *values = case_integers(n);
    double *y = case_produce(case_nans(n));

    sd_shake_stretch(50); // where ranks outnumber cores, a barrier takes several time slices
    case_queue_scale(case_layer_stream(0), n, 1, case_produce(values), y); // earlier
    if (case_faulty()) {
        CHECK(MPI_Barrier(MPI_COMM_WORLD)); // FAULT
    } else {
        sd_stream_wait(case_layer_stream(0)); // REPAIR
    }
#pragma omp target update from(y[0 : n]) // missing-wait
    CHECK(MPI_Allreduce(MPI_IN_PLACE, y, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD));

    sd_stream_wait(case_layer_stream(0));
    EXPECT_EACH(i, n, y[i], sd_world().size * values[i]);
}
