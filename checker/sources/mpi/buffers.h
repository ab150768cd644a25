// The bytes that a call sends and receives, from its row and its arguments.
#ifndef CK_SOURCES_MPI_BUFFERS_H
#define CK_SOURCES_MPI_BUFFERS_H

#include "checker/sources/mpi/rows.h"
#include "checker/sources/mpi/uses.h"

// Reads come first. No argument is looked at that MPI ignores. This may let go of the lock.
ck_uses ck_buffers_of(const ck_mpi_row *row, const int64_t *words, bool has_large_counts);

#endif
