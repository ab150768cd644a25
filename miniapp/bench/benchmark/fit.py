"""Fits the model's costs to runs whose ranks shared one GPU."""

from __future__ import annotations

from itertools import product

import numpy

from benchmark.model import Costs, on_one_gpu
from benchmark.programs import Json

# MPI starts in the first. The time of the second moves to the third for ranks that wait for rank 0.
# The other phases make no MPI call, so sharing the GPU is all that can slow them.
PHASES_WITH_MPI = ("setup", "dense_solver", "mpi")


def _fit(rows: list[list[float]], wanted: list[float]) -> list[float]:
    """Least squares, with no factor below zero."""
    scales = numpy.max(rows, axis=0)
    terms = numpy.array(rows) / scales

    # The best fit has some factors at zero and the rest free, so each such choice is tried.
    fits = [
        numpy.linalg.lstsq(terms * free, wanted, rcond=None)[0].clip(min=0)
        for free in product((0, 1), repeat=len(scales))
    ]
    best = min(fits, key=lambda fit: float(numpy.linalg.norm(terms @ fit - wanted)))
    return list(map(float, best / scales))


def fit_costs(pairs: list[tuple[Json, Json]]) -> Costs:
    """Each pair has a case's run on one rank, and one on several. Errors count as relative."""
    mpi_terms, mpi_excesses, turn_terms, turn_excesses = [], [], [], []
    for alone, shared in pairs:
        unit = on_one_gpu(alone, Costs(1, 1, 1, 1), shared["platform"]["ranks"])
        before, after = alone["timers"], shared["timers"]
        total = after["total"]
        in_mpi = sum(after[phase] - before[phase] for phase in PHASES_WITH_MPI)
        mpi_terms.append([unit.start / total, unit.calls / total, unit.transfer / total])
        mpi_excesses.append(in_mpi / total)
        turn_terms.append([unit.turns / total])
        turn_excesses.append((total - before["total"] - in_mpi) / total)
    return Costs(*_fit(mpi_terms, mpi_excesses), *_fit(turn_terms, turn_excesses))
