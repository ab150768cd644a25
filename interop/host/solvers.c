#include "interop/backend.h"
#include "interop/cholesky.h"
#include "interop/eigen.h"
#include "offload/buffer.h"
#include "offload/errors.h"

#include <lapacke.h>

void sd_eigen_solve(sd_stream *stream, sd_matrix matrix, double *values) {
    void *a = sd_buffer_device_address(matrix.data);
    double *w = sd_buffer_device_address(values);

    // The caller waits for the result anyway, so its own thread can do the work.
    sd_stream_wait(stream);
    lapack_int status = 0;
    if (matrix.scalar == SD_REAL) {
        status = LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', matrix.rows, a, matrix.leading, w);
    } else {
        status = LAPACKE_zheevd(LAPACK_COL_MAJOR, 'V', 'L', matrix.rows, a, matrix.leading, w);
    }
    if (status != 0) {
        SD_FAIL(SD_EXIT_FAILURE, "LAPACK's %s of size %d ended with info %d",
                matrix.scalar == SD_REAL ? "dsyevd" : "zheevd", matrix.rows, status);
    }
}

bool sd_cholesky_factor(sd_stream *stream, sd_matrix matrix) {
    void *a = sd_buffer_device_address(matrix.data);
    sd_stream_wait(stream);
    if (matrix.scalar == SD_REAL) {
        return LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', matrix.rows, a, matrix.leading) == 0;
    }
    return LAPACKE_zpotrf(LAPACK_COL_MAJOR, 'L', matrix.rows, a, matrix.leading) == 0;
}
