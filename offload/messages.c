#include "offload/messages.h"

#include "offload/mpi_check.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

// MPI keeps the messages between two ranks in order, so one tag serves for all.
enum {
    TAG = 0
};

static int length_of(sd_part part) {
    if (part.count > INT_MAX) {
        SD_FAIL(SD_EXIT_FAILURE, "a message of %zu doubles is too long for MPI", part.count);
    }
    return (int)part.count;
}

void sd_messages_start(sd_messages *messages, const sd_all_to_all *plan) {
    const sd_group group = plan->group;
    MPI_Request *requests = sd_host_alloc(2 * (size_t)group.size, sizeof(MPI_Request));
    int count = 0;
    // Each rank starts with its neighbour, so that they don't all crowd rank 0.
    for (int distance = 1; distance < group.size; distance++) {
        const int sender = (group.rank + group.size - distance) % group.size;
        const sd_part in = plan->received[sender];
        if (in.count > 0) {
            CHECK_MPI(MPI_Irecv(plan->target + in.first, length_of(in), MPI_DOUBLE, sender, TAG,
                                group.comm, &requests[count++]));
        }
        const int receiver = (group.rank + distance) % group.size;
        const sd_part out = plan->sent[receiver];
        if (out.count > 0) {
            CHECK_MPI(MPI_Isend(plan->source + out.first, length_of(out), MPI_DOUBLE, receiver, TAG,
                                group.comm, &requests[count++]));
        }
    }
    *messages = (sd_messages){requests, count};
}

bool sd_messages_poll(sd_messages *messages) {
    return sd_requests_poll(messages->count, messages->requests);
}

void sd_messages_wait(sd_messages *messages) {
    sd_requests_wait(messages->count, messages->requests);
    free(messages->requests);
    *messages = (sd_messages){0};
}

bool sd_mpi_is_gpu_aware(void) {
    int supported = 0;
#if defined(MPIX_GPU_SUPPORT_CUDA)
    CHECK_MPI(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported));
#elif defined(CRAY_MPICH_VERSION)
    // Its older releases can't be asked. With this set, they start only if they are GPU-aware.
    const char *enabled = getenv("MPICH_GPU_SUPPORT_ENABLED");
    supported = enabled != NULL && strcmp(enabled, "1") == 0;
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
    supported = MPIX_Query_cuda_support();
#endif
    return supported;
}
