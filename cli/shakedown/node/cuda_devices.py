"""Prints the UUIDs of the devices that CUDA's driver shows a program, in its order.

gpus.py runs this as a program of its own, as a broken driver may hang or crash.
"""

import ctypes
import sys
import uuid


def _require(status: int) -> None:
    if status != 0:
        sys.exit(f"CUDA's driver gave status {status}")


def main() -> None:
    driver = ctypes.CDLL("libcuda.so.1")
    count = ctypes.c_int()
    _require(driver.cuInit(0))
    _require(driver.cuDeviceGetCount(ctypes.byref(count)))
    for number in range(count.value):
        device = ctypes.c_int()
        octets = ctypes.create_string_buffer(16)
        _require(driver.cuDeviceGet(ctypes.byref(device), number))
        # Version 1 would give a MIG instance its card's UUID.
        _require(driver.cuDeviceGetUuid_v2(octets, device))
        print(uuid.UUID(bytes=octets.raw))


if __name__ == "__main__":
    main()
