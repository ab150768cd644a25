// Rule: each of a team's `parallel` regions may have a `taskloop`, which one thread meets.
// Source: OpenMP 5.2, 12.6, taskloop Construct.
// Covers: taskloop
#include "suites/harness/case.h"

enum {
    COLUMNS = 37
};

void run_case(void) {
    const int rows = case_size(200, 300);
    double *x = case_zeros((size_t)rows * COLUMNS);
#pragma omp target teams distribute num_teams(2) map(tofrom : x[0 : rows * COLUMNS])
    for (int row = 0; row < rows; row++) {
#pragma omp parallel
#pragma omp single
#pragma omp taskloop
        for (int column = 0; column < COLUMNS; column++) {
            x[row * COLUMNS + column] += 1;
        }
    }
    EXPECT_EACH(i, rows * COLUMNS, x[i], 1);
}
