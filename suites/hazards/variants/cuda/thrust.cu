// A fault made through Thrust, whose frames stand between the user's line and the driver.
#include "suites/hazards/variants/cuda/helpers.h"

#include <thrust/execution_policy.h>
#include <thrust/fill.h>

SCENARIO(algorithms_are_on_two_streams) {
    double *x = device_array();
    thrust::fill(thrust::cuda::par_nosync.on(first), x, x + N, 1.0);   // earlier
    thrust::fill(thrust::cuda::par_nosync.on(other()), x, x + N, 2.0); // streams-unordered
}
