"""What a check covered, and why it may not have covered everything."""

from __future__ import annotations

from collections import Counter

from .logs import Process

CHECKED = {
    "launches": ("launch", "launches"),
    "library_calls": ("library call", "library calls"),
    "copies": ("copy", "copies"),
    "regions": ("region", "regions"),
    "maps": ("map", "maps"),
    "messages": ("message", "messages"),
}

SIGNS_OF_A_DEVICE = ("launches", "regions", "maps")
NO_OFFLOADING = (
    "No offloading was seen. The program must find a device, and a launcher must pass "
    "LD_PRELOAD, CUDA_INJECTION64_PATH and SHAKEDOWN_* on."
)


def in_words(checked: dict[str, int]) -> str:
    parts = [f"{count:,} {CHECKED[name][count != 1]}" for name, count in checked.items()]
    return ", ".join(parts)


def _ledger(processes: list[Process], fails_run: bool) -> list[str]:
    counts = Counter[str]()
    for process in processes:
        for name, row in process.ledger.items():
            # A failure to attach has its own message, which says why the driver went unheard.
            if row.fails_run == fails_run and not (name == "UNHEARD" and process.unattached):
                counts[row.words] += row.count
    return [
        words.replace("{count}", f"{count:,}").replace("{s}", "" if count == 1 else "s")
        for words, count in sorted(counts.items())
    ]


def unchecked(processes: list[Process], unmodelled: Counter[str]) -> list[str]:
    """What is judged less well, by design."""
    notes = _ledger(processes, fails_run=False)
    if unmodelled:
        calls = ", ".join(f"{name} ({count:,})" for name, count in unmodelled.most_common())
        notes.append(f"calls that are not modelled, beyond their kernels' arguments: {calls}")
    return notes


def limits(processes: list[Process]) -> list[str]:
    return _ledger(processes, fails_run=True)


def _used_a_device(process: Process) -> bool:
    """A context of CUDA's is enough, unless the program meant to offload and could not."""
    totals = process.totals
    if any(totals[name] for name in SIGNS_OF_A_DEVICE):
        return True
    return totals["contexts"] > 0 and not process.fell_back


def obstacles(processes: list[Process], program_status: int, whole: bool) -> list[str]:
    reasons = [
        f"The program uses CUDA, and NVIDIA's Sanitizer API could not attach: {why}. "
        "`shakedown doctor` says more."
        for why in sorted({process.unattached for process in processes} - {""})
    ]
    seen = any(map(_used_a_device, processes))
    if not whole:
        reasons.append("Some of the checker's log could not be written. Is the disk full?")
    elif not processes:
        reasons.append(
            "The checker could not attach. Is the program linked statically, or set-user-ID?"
        )
    elif not seen and not reasons:
        reasons.append(NO_OFFLOADING)
    if program_status != 0:
        how = f"status {program_status}" if program_status > 0 else f"signal {-program_status}"
        reasons.append(f"The program ended with {how}, so it may not have run in full.")
    elif any(process.totals["launches"] and not process.finished for process in processes):
        reasons.append("A process was killed or replaced, and its last kernels may be unjudged.")
    return reasons
