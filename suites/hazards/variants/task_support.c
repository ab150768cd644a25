#include "suites/hazards/variants/task_support.h"

#include <omp.h>
#include <stdatomic.h>
#include <unistd.h>

void *streams[PARTIES];
void *blas[PARTIES];
int x;
int y;

static double *shared;
static double *source;
static double *targets[PARTIES];
static atomic_int reached;

void queue_write(void *handle) {
    cublasDcopy_v2(handle, N, source, 1, shared, 1);
}

void write_as(int party) {
    queue_write(blas[party]);
    cudaStreamSynchronize(streams[party]);
}

void read_as(int party) {
    cublasDcopy_v2(blas[party], N, shared, 1, targets[party], 1);
    cudaStreamSynchronize(streams[party]);
}

void reach(int step) {
    atomic_store_explicit(&reached, step, memory_order_relaxed);
}

static void poll_for(int step) {
    while (atomic_load_explicit(&reached, memory_order_relaxed) < step) {
        usleep(100);
    }
}

void (*volatile await)(int step) = poll_for;

static double *zeros_on_device(void) {
    static const double zeros[N];
    const int device = omp_get_default_device();
    double *array = omp_target_alloc(sizeof zeros, device);
    omp_target_memcpy(array, zeros, sizeof zeros, 0, 0, device, omp_get_initial_device());
    return array;
}

int main(int argc, char **argv) {
    const scenario *chosen = choose_scenario(argc, argv);
    cudaDeviceSynchronize(); // or GCC would make a context that other threads don't get
    shared = zeros_on_device();
    source = zeros_on_device();
    for (int i = 0; i < PARTIES; i++) {
        targets[i] = zeros_on_device();
        cudaStreamCreateWithFlags(&streams[i], NON_BLOCKING);
        cublasCreate_v2(&blas[i]);
        cublasSetStream_v2(blas[i], streams[i]);
    }
    cudaDeviceSynchronize();
    chosen->run();
    cudaDeviceSynchronize();
    return 0;
}
