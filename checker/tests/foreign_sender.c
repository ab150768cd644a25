// A correct program whose MPI the checker doesn't know.
#include "checker/tests/mock/foreign_mpi.h"

#include <stdio.h>

int main(void) {
    long sum = 0;
    MPI_Bcast(&sum, 1, 20, 300, 4000);
#pragma omp target map(tofrom : sum)
    sum += 1;
    printf("%ld\n", sum);
    return 0;
}
