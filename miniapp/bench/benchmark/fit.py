"""Fits the model's costs to runs whose ranks shared one GPU."""

from __future__ import annotations

from itertools import product

import numpy

from benchmark.model import Costs, on_one_gpu
from benchmark.programs import Json


def fit_costs(pairs: list[tuple[Json, Json]]) -> Costs:
    """Least squares of the relative errors, with no cost below zero.

    Each pair has a case's run on one rank, and one on several.
    """
    rows, excesses = [], []
    for alone, shared in pairs:
        unit = on_one_gpu(alone, Costs(1, 1, 1), shared["platform"]["ranks"])
        measured = shared["timers"]["total"]
        rows.append([unit.start / measured, unit.calls / measured, unit.transfer / measured])
        excesses.append(1 - (unit.unsplit + unit.split) / measured)
    scales = numpy.max(rows, axis=0)
    terms = numpy.array(rows) / scales

    # The best fit has some costs at zero and the rest free, so each such choice is tried.
    fits = [
        numpy.linalg.lstsq(terms * free, excesses, rcond=None)[0].clip(min=0)
        for free in product((0, 1), repeat=3)
    ]
    best = min(fits, key=lambda fit: float(numpy.linalg.norm(terms @ fit - excesses)))
    return Costs(*map(float, best / scales))
