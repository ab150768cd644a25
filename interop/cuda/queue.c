#include "interop/cuda/queue.h"

#include "interop/cuda/check.h"
#include "offload/buffer.h"

#include <stdlib.h>

// LLVM 22's `interop destroy` aborts on a GPU, so its streams last until the process ends.
static const bool can_destroy_interop = __clang_major__ < 22;

// OpenMP skips GPUs that it has no code for, so its numbers need not be CUDA's.
int sd_cuda_follow_default_device(void) {
    void *probe = sd_buffer_alloc(1, sizeof(double));
    struct cudaPointerAttributes attributes;
    CHECK_CUDA(cudaPointerGetAttributes(&attributes, sd_buffer_device_address(probe)));
    sd_buffer_free(probe);
    if (attributes.type != cudaMemoryTypeDevice) {
        SD_FAIL(SD_EXIT_FAILURE, "OpenMP's default device is not a CUDA GPU");
    }
    CHECK_CUDA(cudaSetDevice(attributes.device));
    return attributes.device;
}

sd_queue *sd_queue_create(void) {
    sd_cuda_follow_default_device();

    // With `target` as well as `targetsync`, LLVM gives no stream.
    omp_interop_t interop = omp_interop_none;
#pragma omp interop init(targetsync : interop) device(omp_get_default_device())

    sd_queue *queue = sd_host_alloc(1, sizeof *queue);
    queue->interop = interop;
    if (interop != omp_interop_none) {
        int status = omp_irc_success;
        queue->stream = omp_get_interop_ptr(interop, omp_ipr_targetsync, &status);
        queue->from_interop = status == omp_irc_success && queue->stream != NULL;
    }
    if (!queue->from_interop) {
        CHECK_CUDA(cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking));
    }
    return queue;
}

void sd_queue_destroy(sd_queue *queue) {
    if (queue->blas != NULL) {
        CHECK_CUBLAS(cublasDestroy(queue->blas));
    }
    if (queue->solver != NULL) {
        CHECK_CUSOLVER(cusolverDnDestroy(queue->solver));
    }
    sd_buffer_free(queue->solver_status);
    sd_buffer_free(queue->solver_work);

    if (!queue->from_interop) {
        CHECK_CUDA(cudaStreamDestroy(queue->stream));
    }
    omp_interop_t interop = queue->interop;
    if (interop != omp_interop_none && can_destroy_interop) {
#pragma omp interop destroy(interop) device(omp_get_default_device())
    }
    free(queue);
}

const char *sd_queue_origin(const sd_queue *queue) {
    return queue->from_interop ? "OpenMP interop" : "plain CUDA, as OpenMP interop gave none";
}

void sd_queue_call(sd_queue *queue, void (*function)(void *), void *argument) {
    CHECK_CUDA(cudaLaunchHostFunc(queue->stream, function, argument));
}

void sd_queue_wait(sd_queue *queue) {
    CHECK_CUDA(cudaStreamSynchronize(queue->stream));
}

void sd_queue_copy(sd_queue *queue, double *target, const double *source, size_t count) {
    const size_t bytes = count * sizeof *source;
    CHECK_CUDA(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, queue->stream));
}

double *sd_pinned_alloc(size_t count) {
    void *memory = NULL;
    CHECK_CUDA(cudaMallocHost(&memory, count * sizeof(double)));
    return memory;
}

void sd_pinned_free(double *memory) {
    if (memory != NULL) {
        CHECK_CUDA(cudaFreeHost(memory));
    }
}
