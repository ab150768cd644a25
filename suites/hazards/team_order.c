// Fault: each team reads what the team before it wrote, as if teams ran in order.
// Rule: OpenMP 5.1, 2.7, teams Construct: teams run concurrently, and nothing orders them.
#include "suites/harness/case.h"

void run_case(void) {
    const int n = 400000;
    double *offsets = case_zeros(n + 1);
    const int teams = case_faulty() ? 2 : 1; // FAULT, and REPAIR: a running sum needs one team
#pragma omp target teams distribute num_teams(teams) map(tofrom : offsets[0 : n + 1])
    for (int i = 0; i < n; i++) {
        offsets[i + 1] = offsets[i] + 1; // earlier, and kernel-race
    }
    EXPECT_EACH(i, n + 1, offsets[i], i);
}
