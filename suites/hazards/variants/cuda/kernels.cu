// Races of kernels, copies and allocations.
#include "suites/hazards/variants/cuda/helpers.h"

SCENARIO(kernel_assumes_the_default_stream) {
    double *x = device_array();
    double *y = device_array();
    const double factor = 3;
    cublasDscal(blas_on(first), N, &factor, x, 1);          // earlier
    copy<<<BLOCKS, THREADS, 0, faulty ? 0 : first>>>(y, x); // streams-unordered
}

SCENARIO(kernel_on_the_legacy_stream_orders_two_others) {
    double *x = device_array();
    double *y = device_array();
    double *spare = device_array();
    cudaStream_t before = NULL;
    cudaStream_t after = NULL;
    cudaStreamCreate(&before);
    cudaStreamCreate(&after);
    set<<<BLOCKS, THREADS, 0, before>>>(x, 1, 1); // earlier
    set<<<1, 1, 0, faulty ? cudaStreamPerThread : cudaStreamLegacy>>>(spare, 1, 0);
    cudaMemcpyAsync(y, x, BYTES, cudaMemcpyDefault, after); // streams-unordered
}

SCENARIO(kernels_write_alternate_elements) {
    double *x = device_array(2 * BYTES + 16);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 2, 1);                     // earlier
    set<<<BLOCKS, THREADS, 0, second>>>(x + (faulty ? 2 : 1), 2, 2); // streams-unordered
}

static __global__ void set_bytes(char *text, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        text[i] = 1;
    }
}

SCENARIO(neighbours_share_one_byte) {
    char *text = (char *)device_array();
    set_bytes<<<1, THREADS, 0, first>>>(text, 1001 + faulty);  // earlier
    set_bytes<<<1, THREADS, 0, second>>>(text + 1001, 500000); // streams-unordered
}

static __global__ void scatter(float *x, int colour, int extra) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if ((i * i / 7 + i / 3) % 2 == (unsigned)colour || (int)i == extra) {
        x[i] = 1;
    }
}

// Element 1000 has the colour 0.
SCENARIO(irregular_sets_share_one_element) {
    float *x = (float *)device_array();
    scatter<<<8, THREADS, 0, first>>>(x, 0, -1);                  // earlier
    scatter<<<8, THREADS, 0, second>>>(x, 1, faulty ? 1000 : -1); // streams-unordered
}

static __global__ void set_through(double *const *table) {
    table[0][threadIdx.x] = 1;
}

SCENARIO(pointer_is_kept_in_memory) {
    double *x = device_array();
    double **table = (double **)device_array();
    cudaMemcpy(table, &x, sizeof x, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    set_through<<<1, THREADS, 0, first>>>(table); // earlier
    cudaMemsetAsync(x + 7, 0, 1, other());        // streams-unordered
}

static __global__ void count(int *total, bool atomically) {
    if (atomically) {
        atomicAdd(total, 1);
    } else {
        *total += 1;
    }
}

SCENARIO(only_atomics_may_share_a_counter) {
    int *total = (int *)device_array();
    count<<<4, 32, 0, first>>>(total, true);    // earlier
    count<<<1, 1, 0, second>>>(total, !faulty); // streams-unordered
}

__device__ double shared_table[THREADS];

static __global__ void fill_table(double value) {
    shared_table[threadIdx.x] = value;
}

SCENARIO(kernels_share_a_variable) {
    fill_table<<<1, THREADS, 0, first>>>(1);   // earlier
    fill_table<<<1, THREADS, 0, other()>>>(2); // streams-unordered
}

SCENARIO(download_to_pinned_memory_is_overwritten) {
    double *x = device_array();
    double *host = NULL;
    cudaMallocHost(&host, BYTES);
    cudaMemcpyAsync(host, x, BYTES, cudaMemcpyDefault, first); // earlier
    set<<<1, THREADS, 0, other()>>>(host, 1, 1);               // streams-unordered
}

SCENARIO(free_is_no_wait) {
    double *x = device_array();
    double *y = device_array();
    double *spare = device_array();
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1); // earlier
    cudaFree(spare);
    copy<<<BLOCKS, THREADS, 0, other()>>>(y, x); // streams-unordered
    cudaFree(x);
}

SCENARIO(block_of_a_pool_is_freed_too_early) {
    double *x = NULL;
    cudaMallocAsync(&x, BYTES, first);
    cudaStreamSynchronize(first);
    set<<<BLOCKS, THREADS, 0, first>>>(x, 1, 1); // earlier
    cudaFreeAsync(x, other());                   // streams-unordered
}

SCENARIO(block_of_a_pool_is_used_too_early) {
    double *x = NULL;
    cudaMallocAsync(&x, BYTES, first);             // earlier
    set<<<BLOCKS, THREADS, 0, other()>>>(x, 1, 1); // streams-unordered
}

static cudaMemcpy3DParms box_in(double *target, double *source, size_t row, size_t plane) {
    cudaMemcpy3DParms box = {};
    box.srcPtr = make_cudaPitchedPtr(source, 256, 256, 16);
    box.dstPtr = make_cudaPitchedPtr(target, 256, 256, 16);
    box.dstPos = make_cudaPos(64, row, plane);
    box.extent = make_cudaExtent(64, 4, 3);
    box.kind = cudaMemcpyDefault;
    return box;
}

SCENARIO(boxes_meet_in_a_corner) {
    double *x = device_array();
    double *y = device_array();
    const cudaMemcpy3DParms near = box_in(y, x, 0, 0);
    const cudaMemcpy3DParms far = box_in(y, x, faulty ? 3 : 4, 2);
    cudaMemcpy3DAsync(&near, first); // earlier
    cudaMemcpy3DAsync(&far, second); // streams-unordered
}

SCENARIO(launch_fails_unnoticed) {
    set<<<1, faulty ? 4096 : THREADS>>>(device_array(), 1, 1); // failed-call
    copy<<<1, THREADS>>>(device_array(), device_array());
}

// By then the module has been unpatched.
SCENARIO(wait_is_missing_in_a_late_step) {
    const int steps = 1000;
    double *x = device_array(16 * BYTES);
    double *y = device_array(16 * BYTES);
    cudaEvent_t event = NULL;
    cudaEventCreate(&event);
    for (int step = 1; step <= steps; step++) {
        set<<<16 * BLOCKS, THREADS, 0, first>>>(x, 1, step); // earlier
        cudaEventRecord(event, first);
        if (!faulty || step < steps) {
            cudaStreamWaitEvent(second, event);
        }
        copy<<<16 * BLOCKS, THREADS, 0, second>>>(y, x); // streams-unordered
        cudaEventRecord(event, second);
        cudaStreamWaitEvent(first, event);
    }
}

static double *pinned_array() {
    double *array = NULL;
    cudaMallocHost(&array, BYTES);
    memset(array, 0, BYTES);
    return array;
}

SCENARIO(host_reads_a_result_in_pinned_memory) {
    double *host = pinned_array();
    set<<<BLOCKS, THREADS, 0, first>>>(host, 1, 1); // earlier
    cudaStreamSynchronize(other());
    printf("%g\n", host[N / 2]); // missing-wait
}

SCENARIO(host_overwrites_an_input_in_pinned_memory) {
    double *host = pinned_array();
    double *x = device_array();
    copy<<<BLOCKS, THREADS, 0, first>>>(x, host); // earlier
    cudaStreamSynchronize(other());
    host[N / 2] = 1; // missing-wait
}
