// The two names by which the checker comes to know PyTorch's and CuPy's allocators.
#include <stddef.h>

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-identifier-naming)

void tell_profiler(void *start, long bytes, size_t allocated, size_t reserved,
                   short device) __asm__("_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE");

void tell_profiler(void *start, long bytes, size_t allocated, size_t reserved, short device) {
}

void PyInit_memory(void) {
}

// NOLINTEND(misc-unused-parameters, readability-identifier-naming)
