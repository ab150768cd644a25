"""with_cupy.py faulty|repaired: one stream sums what another is to write."""

import sys

import cupy

first, second = (cupy.cuda.Stream(non_blocking=True) for _ in range(2))
with first:
    x = cupy.ones((512, 512))
    first.synchronize()
    x += 1  # earlier
if sys.argv[1] != "faulty":
    second.wait_event(first.record())
with second:
    total = x.sum()  # streams-unordered
cupy.cuda.Device().synchronize()
solution = cupy.linalg.solve(x + 512 * cupy.eye(512), x @ x)
print(float(total), float(cupy.fft.ifft2(cupy.fft.fft2(solution)).real.sum()))
