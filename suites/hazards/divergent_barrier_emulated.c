// An EMULATION of a barrier under a divergent branch, which is safe on a GPU: the barrier is a
// counter, and a thread that waits too long gives up and says so.
// Rule: OpenMP 5.1, 2.19.2: all threads of a team must meet a barrier, or none.
#include "suites/harness/case.h"

enum {
    THREADS = 32, // a whole warp; see offload/barrier_few_threads.c
    MOST_SPINS = 10000
};

void run_case(void) {
    const bool faulty = case_faulty();
    int arrived = 0;
    int stranded = 0;
#pragma omp target parallel num_threads(THREADS) map(tofrom : arrived, stranded)
    {
        const int threads = omp_get_num_threads();
        const bool unconverged = omp_get_thread_num() % 2 == 0;
        const bool any_unconverged = true;
        const bool enters = faulty ? unconverged : any_unconverged; // FAULT, and REPAIR
        if (enters) {
#pragma omp atomic
            arrived++;
        }
        // All who will ever arrive have now done so, so a slow thread can't pass for a missing one.
#pragma omp barrier
        int seen = 0;
        for (int spin = 0; enters && seen < threads && spin < MOST_SPINS; spin++) {
#pragma omp atomic read
            seen = arrived;
        }
        if (enters && seen < threads) {
#pragma omp atomic
            stranded++;
        }
    }
    EXPECT_EQUAL(stranded, 0);
}
