#include "suites/hazards/variants/cuda/helpers.h"

static __global__ void print_architecture() {
#ifdef __CUDA_ARCH__
    printf("%d\n", __CUDA_ARCH__);
#endif
}

// That of the code which this GPU runs.
SCENARIO(architecture) {
    print_architecture<<<1, 1>>>();
}
