// Batches of copies.
#include "suites/hazards/variants/cuda/helpers.h"

#include <stdlib.h>

#if CUDART_VERSION >= 13000

static double *unset_array() {
    double *array = NULL;
    cudaMalloc(&array, BYTES);
    return array;
}

static cudaMemcpyAttributes in_order = {cudaMemcpySrcAccessOrderStream};
static const size_t sizes[] = {BYTES, BYTES};

SCENARIO(batch_meets_a_kernel) {
    void *to[] = {unset_array(), unset_array()};
    const void *from[] = {calloc(1, BYTES), device_array()};
    double *y = device_array();
    cudaMemcpyBatchAsync(to, from, sizes, 2, in_order, first); // earlier
    copy<<<BLOCKS, THREADS, 0, other()>>>(y, (double *)to[1]); // streams-unordered
}

SCENARIO(copies_of_a_batch_depend_on_each_other) {
    void *to[] = {device_array(), device_array()};
    const void *from[] = {device_array(), faulty ? to[0] : device_array()};
    cudaMemcpyBatchAsync(to, from, sizes, 2, in_order, first); // earlier, and streams-unordered
}

SCENARIO(host_refills_the_source_of_a_batch) {
    double *pinned = NULL;
    cudaMallocHost(&pinned, BYTES);
    void *to[] = {device_array()};
    const void *from[] = {pinned};
    cudaMemcpyAttributes in_call = {cudaMemcpySrcAccessOrderDuringApiCall};
    cudaMemcpyBatchAsync(to, from, sizes, 1, faulty ? in_order : in_call, first); // earlier
    *(volatile double *)&pinned[N / 2] = 1;                                       // missing-wait
}

SCENARIO(memset_meets_the_last_layer_of_a_box) {
    char *x = (char *)device_array();
    cudaMemcpy3DBatchOp box = {};
    box.src.type = box.dst.type = cudaMemcpyOperandTypePointer;
    box.src.op.ptr.ptr = device_array();
    box.dst.op.ptr = {x, 64, 8};
    box.extent = {32, 4, 3};
    box.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    cudaMemcpy3DBatchAsync(1, &box, 0, first);                     // earlier
    cudaMemsetAsync(x + 64 * (2 * 8 + 4 - faulty), 0, 64, second); // streams-unordered
}

#endif
