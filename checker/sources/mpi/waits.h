// The routines that start, complete and free requests.
#ifndef CK_SOURCES_MPI_WAITS_H
#define CK_SOURCES_MPI_WAITS_H

#include "checker/sources/call.h"

// By names without MPI_.
extern const ck_hook ck_mpi_wait_hooks[];

#endif
