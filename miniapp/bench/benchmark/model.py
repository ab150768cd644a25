"""A model of pwmini on one pool of several GPUs. docs/performance.md explains it."""

from __future__ import annotations

from dataclasses import dataclass

from benchmark.programs import Json

SPLIT_PHASES = ("wave_fft", "projectors", "subspace", "density", "energy")
NETWORK_RATE = 12.5e9  # assumed for each rank: 100 Gbit/s
LATENCY = 20e-6  # assumed for each call and each other rank


@dataclass
class Prediction:
    unsplit: float
    split: float
    staging: float
    network: float

    @property
    def total(self) -> float:
        return self.unsplit + self.split + self.staging + self.network


def predict(solved: Json, link_rate: float, ranks: int) -> Prediction:
    """`solved` is a run on one rank, and `link_rate` that between the host and the device."""
    timers, traffic = solved["timers"], solved["traffic"]
    split = sum(timers[phase] for phase in SPLIT_PHASES)
    if ranks == 1:
        return Prediction(timers["total"] - split, split, 0, 0)

    transposed = traffic["transposed"] / ranks
    staged = 2 * (transposed + traffic["summed"] + traffic["broadcast"])
    sent = (transposed + 2 * traffic["summed"]) * (ranks - 1) / ranks + traffic["broadcast"]
    waiting = traffic["calls"] * (ranks - 1) * LATENCY
    return Prediction(
        timers["total"] - split, split / ranks, staged / link_rate, sent / NETWORK_RATE + waiting
    )
