"""Compares two runs bit for bit, and says why they part."""

from __future__ import annotations

from collections.abc import Iterator

from .parting import Parting
from .reading import Repeats, Step, Trace

HEADING = "The first output that differs"
REPAIRS = {
    "atomics": "Add in a fixed order: let each block write its own sum, and add those up "
    "afterwards. Or else compare results with a tolerance.",
    "order": "Don't let a result depend on which thread comes first: give each its own place.",
    "reduction": "Gather the terms and add them in the order of the ranks, or compare results "
    "with a tolerance.",
    "library": "See the library's manual on results that repeat; cuBLAS needs a workspace for "
    "each stream.",
}
BY_CHECKER = "Repair the finding, which `shakedown check` describes."
UNKNOWN = "Look for a race, with `check --thorough`, or for a clock or a random number."


def _first_differences(own: Trace, other: Trace) -> Iterator[Step]:
    for place, repeats in own.places.items():
        theirs = other.places.get(place, Repeats())
        for repeat, (one, two) in enumerate(zip(repeats.outputs, theirs.outputs)):
            if one != two:
                yield Step(repeats.numbers[repeat], place, repeat)
                break


def first_unmatched(own: Trace, other: Trace) -> Step | None:
    steps = []
    for place, repeats in own.places.items():
        matched = len(other.places.get(place, Repeats()).numbers)
        if matched < len(repeats.numbers):
            steps.append(Step(repeats.numbers[matched], place, matched))
    return min(steps, default=None)


def _had_same_input(step: Step, own: Trace, other: Trace) -> bool:
    """A reduction's input is that of all ranks. An upload's is the host's, and unseen."""
    kind = step.place.kind
    ranks = own.lengths if kind == "reduction" else [step.place.rank]
    for place in (step.place._replace(rank=rank) for rank in ranks):
        one, two = own.places.get(place, Repeats()), other.places.get(place, Repeats())
        repeat = slice(step.repeat, step.repeat + 1)
        if (one.inputs[repeat], one.arguments[repeat]) != (
            two.inputs[repeat],
            two.arguments[repeat],
        ):
            return False
    only_reads = not own.places[step.place].arrays(step.repeat)
    return kind not in ("", "upload") and not only_reads and step not in own.partial


def _origin(steps: list[Step], own: Trace, other: Trace) -> Step | None:
    """A difference spreads between ranks, so only each one's first can be where it began."""
    firsts = [
        min(step for step in steps if step.place.rank == rank)
        for rank in {s.place.rank for s in steps}
    ]
    first = min((step for step in firsts if _had_same_input(step, own, other)), default=None)
    if first is None or first.place.kind != "node":
        return first
    # A graph's arrays are seen only at its end, when a later node may have written them too.
    alike = [
        step
        for step in sorted(steps)
        if (step.place.rank, step.repeat) == (first.place.rank, first.repeat)
        and step.place.kind == "node"
        and own.places[step.place].causes
        and _had_same_input(step, own, other)
    ]
    return next(iter(alike), first)


def _outputs(step: Step, own: Trace, other: Trace) -> str:
    pairs = zip(*(trace.places[step.place].arrays(step.repeat) for trace in (own, other)))
    return " and ".join(dict.fromkeys(one.label for one, two in pairs if one.after != two.after))


def _explained(step: Step, own: Trace, other: Trace) -> Parting:
    repeats = own.places[step.place]
    causes = repeats.causes or other.places[step.place].causes
    outputs = _outputs(step, own, other)
    parting = Parting(HEADING, step, is_explained=True)
    parting.remarks.append((f"It had the same input, and left other values in {outputs}.", []))
    if step.place.kind == "node":
        parting.remarks.append(("That was seen at the end of its graph.", []))
    parting.remarks += [(f"Why: {cause['words']}", cause["stack"]) for cause in causes]
    if step.place.kind == "reduction":
        parting.remarks.append(("Why: MPI may combine the ranks' terms in any order.", []))
    parting.repair = (
        REPAIRS.get(causes[0]["kind"], BY_CHECKER)
        if causes
        else REPAIRS.get(step.place.kind, UNKNOWN)
    )
    return parting


def _unexplained(step: Step, own: Trace, other: Trace) -> Parting:
    one, two = own.places[step.place], other.places[step.place]
    if step.place.kind == "upload":
        words = "The host's code, a file or a message has given it other values."
    elif one.inputs[step.repeat] != two.inputs[step.repeat]:
        words = "Its input differed already, through work that is not in the traces."
    elif one.arguments[step.repeat] != two.arguments[step.repeat]:
        words = "The host's code has given it another argument."
    else:
        words = "Not all of its input is in the traces."
    return Parting(HEADING, step, [(words, [])] if step.place.kind else [])


def parting(own: Trace, other: Trace) -> Parting | None:
    steps = list(_first_differences(own, other))
    if not steps:
        return None
    origin = _origin(steps, own, other)
    return _explained(origin, own, other) if origin else _unexplained(min(steps), own, other)
