"""cached_blocks.py torch|cupy SCENARIO: uses the mock driver as that framework's allocator does."""

import ctypes
import os
import sys
import threading
import types
from ctypes import byref, c_long, c_void_p

BYTES = 1024
TO_DEVICE = 1
CUDA = 1

folder = os.environ["SHAKEDOWN_ROOT"] + "/libexec/checked"
cuda = ctypes.CDLL(f"{folder}/libcublas.so")
caches = ctypes.PyDLL(f"{folder}/cupy/libcaches.so")
hooks = []


class MemoryHook:
    def __enter__(self):
        hooks.append(self)
        return self

    def __exit__(self, *_):
        hooks.remove(self)


def tell(start, change):
    if sys.argv[1] == "torch":
        report = caches._ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE
        report(c_void_p(start), c_long(change), 0, 0, CUDA)
    elif change > 0:
        hooks[0].malloc_postprocess(device_id=0, size=change, mem_size=change, mem_ptr=start)
    else:
        hooks[0].free_preprocess(device_id=0, mem_size=-change, mem_ptr=start)


def fill(start, size=BYTES):
    cuda.cudaMemcpy(c_void_p(start), bytes(size), c_long(size), TO_DEVICE)


def read(start):
    cuda.cublasDnrm2_v2(blas, BYTES // 8, c_void_p(start), 1, byref(ctypes.c_double()))


def reuse_and_read(start):
    tell(start, -BYTES)
    tell(start, BYTES)
    read(start)


def work_on_another_thread(start):
    thread = threading.Thread(target=fill, args=(start + 2 * BYTES,))
    thread.start()
    thread.join()
    reuse_and_read(start)


sys.modules["cupy.cuda.memory_hook"] = types.SimpleNamespace(MemoryHook=MemoryHook)
if sys.argv[1] == "cupy":
    caches.PyInit_memory()
blas, segment = c_void_p(), c_void_p()
cuda.cudaDeviceSynchronize()  # which makes a context
cuda.cublasCreate_v2(byref(blas))
cuda.cuMemAlloc_v2(byref(segment), c_long(4 * BYTES))
tell(segment.value, BYTES)
fill(segment.value)
scenarios = {
    "correct": read,
    "reuse": reuse_and_read,
    "overrun": lambda start: fill(start, BYTES + 8),
    "thread": work_on_another_thread,
}
scenarios[sys.argv[2]](segment.value)
