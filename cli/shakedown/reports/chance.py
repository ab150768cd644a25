"""Exact statistics for counts of failures."""

from __future__ import annotations

import functools
import math

RISK = 0.05  # that a bound is wrong, or that a difference is chance


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _at_most(failures: int, runs: int, rate: float) -> float:
    """The binomial tail. `rate` is above failures / runs, so the terms only shrink."""
    log_term = failures * math.log(rate) + (runs - failures) * math.log1p(-rate)
    term = total = math.exp(_log_choose(runs, failures) + log_term)
    for count in range(failures, 0, -1):
        term *= count / (runs - count + 1) * (1 - rate) / rate
        total += term
        if term <= 1e-12 * total:
            break
    return total


@functools.cache
def upper_bound(failures: int, runs: int) -> float:
    """Clopper and Pearson's one-sided bound on the true rate."""
    if failures == runs:
        return 1.0
    low, high = failures / runs, 1.0
    while high - low > 1e-6 * min(high, 1 - low):
        middle = (low + high) / 2
        if _at_most(failures, runs, middle) > RISK:
            low = middle
        else:
            high = middle
    return high


def lower_bound(failures: int, runs: int) -> float:
    return 1 - upper_bound(runs - failures, runs)


def of_so_many(failures: int, runs: int, other_failures: int, other_runs: int) -> float:
    """Fisher's one-sided test: how often the first group gets this many, if the two are alike."""
    all_failures = failures + other_failures
    log_ways = _log_choose(runs + other_runs, all_failures)
    return sum(
        math.exp(_log_choose(runs, k) + _log_choose(other_runs, all_failures - k) - log_ways)
        for k in range(failures, min(runs, all_failures) + 1)
    )


def percent(rate: float) -> str:
    """Two figures, or more where two would read as 100%."""
    for digits in range(2, 10):
        rounded = float(f"{100 * rate:.{digits}g}")
        if rounded < 100 or rate == 1:
            break
    return f"{rounded:f}".rstrip("0").rstrip(".") + "%"


def describe(failures: int, runs: int) -> str:
    """What the count says about the true rate."""
    if failures == 0:
        return f"below {percent(upper_bound(failures, runs))}"
    if failures == runs:
        return f"above {percent(lower_bound(failures, runs))}"
    return f"{percent(lower_bound(failures, runs))} to {percent(upper_bound(failures, runs))}"
