#include "interop/cholesky.h"
#include "interop/cuda/check.h"
#include "interop/cuda/queue.h"
#include "interop/eigen.h"
#include "offload/buffer.h"

static const cusolverEigMode_t with_vectors = CUSOLVER_EIG_MODE_VECTOR;
static const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

// Asked for anew at each call: a smaller matrix is not promised to need less.
static void *workspace(sd_queue *queue, int elements, sd_scalar scalar) {
    const size_t doubles = (size_t)elements * scalar;
    if (queue->solver_work == NULL || doubles > queue->solver_work_doubles) {
        sd_buffer_free(queue->solver_work);
        queue->solver_work = sd_buffer_alloc(doubles, sizeof(double));
        queue->solver_work_doubles = doubles;
    }
    return sd_buffer_device_address(queue->solver_work);
}

static sd_queue *queue_with_solver(sd_stream *stream) {
    sd_queue *queue = sd_stream_queue(stream);
    if (queue->solver == NULL) {
        CHECK_CUSOLVER(cusolverDnCreate(&queue->solver));
        CHECK_CUSOLVER(cusolverDnSetStream(queue->solver, queue->stream));
        queue->solver_status = sd_buffer_alloc(1, sizeof(int));
    }
    return queue;
}

static int wait_for_status(sd_stream *stream) {
    int *status = sd_stream_queue(stream)->solver_status;
    sd_stream_wait(stream);
    sd_buffer_download(status, sizeof *status);
    return *status;
}

void sd_eigen_solve(sd_stream *stream, sd_matrix matrix, double *values) {
    sd_queue *queue = queue_with_solver(stream);
    const int size = matrix.rows;
    void *a = sd_buffer_device_address(matrix.data);
    double *w = sd_buffer_device_address(values);
    int *status = sd_buffer_device_address(queue->solver_status);
    int elements = 0;
    if (matrix.scalar == SD_REAL) {
        CHECK_CUSOLVER(cusolverDnDsyevd_bufferSize(queue->solver, with_vectors, lower, size, a,
                                                   matrix.leading, w, &elements));
        CHECK_CUSOLVER(cusolverDnDsyevd(queue->solver, with_vectors, lower, size, a, matrix.leading,
                                        w, workspace(queue, elements, SD_REAL), elements, status));
    } else {
        CHECK_CUSOLVER(cusolverDnZheevd_bufferSize(queue->solver, with_vectors, lower, size, a,
                                                   matrix.leading, w, &elements));
        CHECK_CUSOLVER(cusolverDnZheevd(queue->solver, with_vectors, lower, size, a, matrix.leading,
                                        w, workspace(queue, elements, SD_COMPLEX), elements,
                                        status));
    }

    const int info = wait_for_status(stream);
    if (info != 0) {
        SD_FAIL(SD_EXIT_FAILURE, "cuSOLVER's %s of size %d ended with devInfo %d",
                matrix.scalar == SD_REAL ? "Dsyevd" : "Zheevd", size, info);
    }
}

bool sd_cholesky_factor(sd_stream *stream, sd_matrix matrix) {
    sd_queue *queue = queue_with_solver(stream);
    const int size = matrix.rows;
    void *a = sd_buffer_device_address(matrix.data);
    int *status = sd_buffer_device_address(queue->solver_status);
    int elements = 0;
    if (matrix.scalar == SD_REAL) {
        CHECK_CUSOLVER(
            cusolverDnDpotrf_bufferSize(queue->solver, lower, size, a, matrix.leading, &elements));
        CHECK_CUSOLVER(cusolverDnDpotrf(queue->solver, lower, size, a, matrix.leading,
                                        workspace(queue, elements, SD_REAL), elements, status));
    } else {
        CHECK_CUSOLVER(
            cusolverDnZpotrf_bufferSize(queue->solver, lower, size, a, matrix.leading, &elements));
        CHECK_CUSOLVER(cusolverDnZpotrf(queue->solver, lower, size, a, matrix.leading,
                                        workspace(queue, elements, SD_COMPLEX), elements, status));
    }
    return wait_for_status(stream) == 0;
}
