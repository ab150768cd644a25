"""Splits a test's runs by what was varied between them."""

from __future__ import annotations

from collections import Counter, defaultdict

from .tally import Cell, Conditions, Count

NO_CHANGE = "no change"


def _features(conditions: Conditions) -> frozenset[str]:
    features = {f"{name}={value}" for name, value in conditions.settings}
    if conditions.copies > 1:
        features.add(f"--contention {conditions.copies}")
    if conditions.checked:
        features.add("--check")
    return frozenset(features)


def rates(cell: Cell) -> dict[str, Count]:
    """Each count is named by how its runs differ from most; none if all runs were alike."""
    groups: dict[frozenset[str], Count] = defaultdict(Count)
    for conditions, count in cell.by_conditions.items():
        groups[_features(conditions)].merge(count)
    if len(groups) < 2:
        return {}

    spread = Counter(feature for features in groups for feature in features)
    usual = {feature for feature, holders in spread.items() if 2 * holders > len(groups)}
    named = {}
    for features, count in groups.items():
        names = {feature.partition("=")[0] for feature in features}
        lacking = [feature for feature in usual if feature.partition("=")[0] not in names]
        changes = [*sorted(features - usual), *sorted(f"without {each}" for each in lacking)]
        named[", ".join(changes) or NO_CHANGE] = count
    return named
