// The status check for MPI calls.
#ifndef SD_OFFLOAD_MPI_CHECK_H
#define SD_OFFLOAD_MPI_CHECK_H

#include "offload/errors.h"

#include <mpi.h>

#define CHECK_MPI(call) check_mpi(call, #call, __FILE__, __LINE__)

static inline void check_mpi(int status, const char *call, const char *file, int line) {
    if (status != MPI_SUCCESS) {
        char reason[MPI_MAX_ERROR_STRING] = "";
        int length = 0;
        MPI_Error_string(status, reason, &length);
        sd_fail_at(file, line, SD_EXIT_FAILURE, "%s failed: %s", call, reason);
    }
}

#endif
