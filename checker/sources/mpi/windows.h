// Memory that MPI keeps beyond a call, with no request: windows, one-sided operations, split
// collective I/O, and the buffer for buffered sends.
#ifndef CK_SOURCES_MPI_WINDOWS_H
#define CK_SOURCES_MPI_WINDOWS_H

#include "checker/sources/call.h"

// By names without MPI_ and _c. They end what is kept for a window and a rank, or for a file.
extern const ck_hook ck_mpi_window_hooks[];

#endif
