"""cupy_pool.py faulty|repaired: a kernel writes past an array, within its block of the pool."""

import sys

import cupy

SOURCE = """
extern "C" __global__ void fill(float *x, int count) {
    if (threadIdx.x < count) {
        x[threadIdx.x] = 1;
    }
}
"""

x = cupy.zeros(100, dtype=cupy.float32)
count = cupy.int32(x.size + (sys.argv[1] == "faulty"))
cupy.RawKernel(SOURCE, "fill")((1,), (128,), (x, count))  # out-of-bounds
print(float(x.sum()))
