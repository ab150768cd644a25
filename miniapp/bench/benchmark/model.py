"""A model of pwmini on one pool of ranks. docs/performance.md explains it."""

from __future__ import annotations

from dataclasses import dataclass

from benchmark.programs import Json

SPLIT_PHASES = ("wave_fft", "projectors", "subspace", "density")

# Bytes a second out of each GPU, assumed: two thirds of an A100's NVLink, and 200 Gb/s in full.
NVLINK_RATE = 200e9
NETWORK_RATE = 25e9


@dataclass
class Costs:
    """What each rank of several pays, in seconds, for one transport."""

    start: float
    call: float
    byte: float
    turn: float = 0  # for each call, as the GPU changes over between ranks that share it


@dataclass
class Prediction:
    unsplit: float
    split: float
    start: float = 0
    calls: float = 0
    transfer: float = 0
    turns: float = 0

    @property
    def total(self) -> float:
        return self.unsplit + self.split + self.start + self.calls + self.transfer + self.turns


def bytes_sent(traffic: Json, ranks: int) -> float:
    """By each rank. A sum or a broadcast has two exchanges, and a rank keeps its own part."""
    handled: float = traffic["transposed"] / ranks + 2 * (traffic["summed"] + traffic["broadcast"])
    return handled * (ranks - 1) / ranks


def _predict(alone: Json, costs: Costs, ranks: int, gpus: int, byte: float) -> Prediction:
    timers, traffic = alone["timers"], alone["traffic"]
    split = sum(timers[phase] for phase in SPLIT_PHASES)
    unsplit = timers["total"] - split
    if ranks == 1:
        return Prediction(unsplit, split)
    sharers = ranks / gpus
    return Prediction(
        unsplit,
        split / gpus,
        start=sharers * costs.start,
        calls=sharers * costs.call * traffic["calls"],
        transfer=byte * bytes_sent(traffic, ranks),
        turns=sharers * costs.turn * traffic["calls"] if sharers > 1 else 0,
    )


def on_one_gpu(alone: Json, costs: Costs, ranks: int) -> Prediction:
    """`alone` is a run on one rank. Ranks take turns on the GPU, but stage on their own cores."""
    queue = ranks if alone["platform"]["transport"] == "device" else 1
    return _predict(alone, costs, ranks, 1, queue * costs.byte)


def on_own_gpus(alone: Json, costs: Costs, ranks: int, link_rate: float) -> Prediction:
    """No byte is taken to move faster than it did within one GPU or node."""
    return _predict(alone, costs, ranks, ranks, max(costs.byte, 1 / link_rate))
