"""The local-potential step with dense transforms: CuPy and cuFFT, or SciPy on the host."""

from __future__ import annotations

import statistics
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy

Array = Any

BATCHES = (4, 8, 16, 32, 64, 128)
MOST_BOX_BYTES = 4.3e9  # the step holds three such arrays
LEAST_SECONDS = 0.1


@dataclass
class PeerResult:
    name: str
    batch: int
    seconds_per_band: float
    difference: float  # from pwmini's numbers, relative to the largest of them


class DenseStep:
    """Reads the sample that the `kernels` program left in `folder`."""

    def __init__(self, folder: Path, on_gpu: bool) -> None:
        self.on_gpu = on_gpu
        self.arrays = import_module("cupy" if on_gpu else "numpy")
        self.fft = import_module("cupyx.scipy.fft" if on_gpu else "scipy.fft")
        self.folder = folder

        self.grid = tuple(numpy.fromfile(folder / "grid", numpy.intc).tolist())
        indices = numpy.fromfile(folder / "indices", numpy.intc).reshape(-1, 3)
        places = numpy.ravel_multi_index(tuple(indices.T), self.grid, mode="wrap")
        self.places = self.arrays.asarray(places)
        self.kinetic = self.read("kinetic", float)
        # With the normalisation folded in here, neither transform needs a pass for it.
        self.potential = self.read("potential", float).reshape(self.grid) / numpy.prod(self.grid)
        self.bands = self.read("bands", complex).reshape(-1, len(places))
        self.expected = self.read("result", complex).reshape(-1, len(places))

    def read(self, name: str, element: type) -> Array:
        return self.arrays.asarray(numpy.fromfile(self.folder / name, element))

    def apply(self, bands: Array, zeros: Array) -> Array:
        """`zeros` is a box for each band. Outside the sphere it is never written, or cleared."""
        zeros.reshape(len(bands), -1)[:, self.places] = bands
        boxes = self.fft.ifftn(zeros, axes=(1, 2, 3), norm="forward")
        boxes *= self.potential
        boxes = self.fft.fftn(boxes, axes=(1, 2, 3), overwrite_x=True)
        return boxes.reshape(len(bands), -1)[:, self.places] + self.kinetic * bands

    def boxes(self, count: int) -> Array:
        return self.arrays.zeros((count, *self.grid), complex)

    def difference(self) -> float:
        result = self.apply(self.bands, self.boxes(len(self.bands)))
        return float(abs(result - self.expected).max() / abs(self.expected).max())

    def seconds_per_band(self, batch: int) -> float:
        bands = self.bands[self.arrays.arange(batch) % len(self.bands)]
        zeros = self.boxes(batch)
        repeats = max(1, 64 // batch)  # queued together, as in a solver's loop over its bands
        laps: list[float] = []
        while len(laps) < 4 or sum(laps[1:]) < LEAST_SECONDS:
            start = time.perf_counter()
            for _ in range(repeats):
                self.apply(bands, zeros)
            if self.on_gpu:
                self.arrays.cuda.Device().synchronize()
            laps.append(time.perf_counter() - start)
        return statistics.median(laps[1:]) / (repeats * batch)

    def release_memory(self) -> None:
        if self.on_gpu:
            self.arrays.fft.config.get_plan_cache().clear()
            self.arrays.get_default_memory_pool().free_all_blocks()


def measure_peer(folder: Path, on_gpu: bool) -> PeerResult:
    step = DenseStep(folder, on_gpu)
    box_bytes = 16 * step.potential.size
    times = {}
    for batch in BATCHES:
        if batch == BATCHES[0] or batch * box_bytes <= MOST_BOX_BYTES:
            times[batch] = step.seconds_per_band(batch)
            step.release_memory()
    best = min(times, key=lambda batch: times[batch])
    difference = step.difference()
    step.release_memory()
    name = f"{'CuPy' if on_gpu else 'NumPy'} {step.arrays.__version__}"
    return PeerResult(name, best, times[best], difference)
