// What the scenarios that call CUDA's driver share.
#ifndef SD_VARIANTS_CUDA_DRIVER_H
#define SD_VARIANTS_CUDA_DRIVER_H

#include "suites/hazards/variants/cuda/helpers.h"

#include <cuda.h>

inline cudaEvent_t new_event(unsigned flags = cudaEventDisableTiming) {
    cudaEvent_t event = NULL;
    cudaEventCreateWithFlags(&event, flags);
    return event;
}

#endif
