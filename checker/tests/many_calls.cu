#include "suites/hazards/variants/cuda/helpers.h"

#include <sys/resource.h>

// Prints the peak memory after a tenth of the launches and library calls, and after all.
SCENARIO(many_calls) {
    const int calls = 1000000;
    double *x = device_array();
    cublasHandle_t handle = blas_on(first);
    for (int call = 2; call <= calls; call += 2) {
        set<<<1, 1, 0, first>>>(x + call % 16, 1, 1);
        cublasDcopy(handle, 1, x + call % 16, 1, x + 16, 1);
        if (call == calls / 10 || call == calls) {
            rusage usage;
            getrusage(RUSAGE_SELF, &usage);
            printf("%ld\n", usage.ru_maxrss);
        }
    }
}
