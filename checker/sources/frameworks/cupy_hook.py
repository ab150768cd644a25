"""Tells the checker of the blocks of CuPy's pools. cupy.c runs this inside the program."""

import atexit
import ctypes
import sys
from typing import Any

MemoryHook: Any = sys.modules["cupy.cuda.memory_hook"].MemoryHook
checker = ctypes.PyDLL(None)


class Shakedown(MemoryHook):  # type: ignore[misc]
    name = "Shakedown"

    def malloc_postprocess(self, mem_ptr: int, size: int, **_: int) -> None:
        if mem_ptr:
            checker.shakedown_cupy_allocates(ctypes.c_int64(mem_ptr), ctypes.c_int64(size))

    def free_preprocess(self, mem_ptr: int, **_: int) -> None:
        checker.shakedown_cupy_frees(ctypes.c_int64(mem_ptr))


def end(hook: Shakedown) -> None:
    """Arrays are still freed while Python takes its modules apart."""
    checker.shakedown_cupy_ends()
    hook.__exit__()


checker.shakedown_cupy_begins()
atexit.register(end, Shakedown().__enter__())
