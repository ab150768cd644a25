// Variables that the host changes before the program's first construct.
#include "suites/hazards/variants/scenario.h"

enum {
    COUNT = 4096
};

#pragma omp declare target
double weights[COUNT] = {[0 ... COUNT - 1] = 1};
double sums[COUNT];
double *places[COUNT] = {[0 ... COUNT - 1] = weights};
#pragma omp end declare target

SCENARIO(initialised_global_is_changed_at_the_start) {
    double value = 0;
    weights[COUNT / 2] = 3;
#pragma omp target update to(weights) if (!faulty)
#pragma omp target map(from : value) // stale-device-copy
    value = weights[COUNT / 2];
}

// The addresses in `places` differ between the two sides by design.
SCENARIO(zeroed_global_is_changed_at_the_start) {
    double value = 0;
    sums[COUNT / 2] = 3;
#pragma omp target update to(sums) if (!faulty)
#pragma omp target map(from : value) // stale-device-copy
    value = sums[COUNT / 2] + *places[COUNT / 2];
}

int main(int argc, char **argv) {
    choose_scenario(argc, argv)->run();
    return 0;
}
