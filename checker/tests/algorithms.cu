// CUB's and Thrust's kernels, which share memory in most of the ways that there are.
#include "suites/hazards/variants/cuda/helpers.h"

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

static thrust::device_vector<int> shuffled(int count) {
    std::vector<int> values(count);
    for (int i = 0; i < count; i++) {
        values[i] = i * 7919L % 10007;
    }
    return values;
}

struct by_last_digit {
    __device__ bool operator()(int a, int b) const {
        return a % 10 < b % 10;
    }
};

SCENARIO(arrays_are_sorted_scanned_and_reduced) {
    for (int count : {77, 3001, 50001}) {
        thrust::device_vector<int> x = shuffled(count);
        thrust::sort(x.begin(), x.end());
        thrust::stable_sort(x.begin(), x.end(), by_last_digit());
        thrust::inclusive_scan(x.begin(), x.end(), x.begin());
        printf("%ld\n", thrust::reduce(x.begin(), x.end(), 0L));
    }
}
