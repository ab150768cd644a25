#ifndef CK_TESTS_MOCK_FOREIGN_MPI_H
#define CK_TESTS_MOCK_FOREIGN_MPI_H

// Stores the sum of its other arguments.
int MPI_Bcast(void *buffer, int count, long type, int root, long communicator);

#endif
