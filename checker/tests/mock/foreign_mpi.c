// Stands in for an MPI whose binary interface the checker doesn't know.
#include "checker/tests/mock/foreign_mpi.h"

int MPI_Bcast(void *buffer, int count, long type, int root, long communicator) {
    *(long *)buffer = count + type + root + communicator;
    return 0;
}
