"""For --transfers: the lines whose copies or mappings are wasted, and what would save them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from .logs import Process, Traffic
from .stacks import Call, Stacks

LEAST_BYTES = 1 << 16
LEAST_REPEATS = 2  # of a map, past its first

WHAT = {
    "needless upload": "uploads bring nothing new",
    "needless download": "downloads bring nothing new",
    "unread upload": "uploads are never read",
    "unread download": "downloads are never read",
    "repeated map": "mappings were made and ended before",
}
AROUND = "Put `#pragma omp target data map({way}: {name})` around the loop"
FOR_OPENMP = {
    "needless upload": "The device has these values already. Upload {name} once, before the loop, "
    "and keep it there with `target data`.",
    "needless download": "The device doesn't change {name}. Map it with `to` in place of "
    "`tofrom`, or drop the `update from`.",
    "unread upload": "Nothing reads what is uploaded. Map {name} with `from` in place of "
    "`tofrom`, or `alloc` in place of `to`, or drop the `update to`.",
    "unread download": "The host doesn't read it. Download {name} only when it does: once, after "
    "the loop, or never, with `to` or `alloc`.",
}
FOR_CUDA = {
    "needless upload": "The device has these values already. Copy them once, before the loop.",
    "needless download": "The host has these values already. Drop the copy.",
    "unread upload": "Nothing reads what is uploaded. Drop the copy.",
    "unread download": "The host doesn't read it. Keep the data on the device, and copy it only "
    "when the host needs it.",
}


@dataclass
class Waste:
    kind: str
    call: Call
    array: str
    count: int
    of: int
    bytes: int
    seconds: float  # the line's time, shared out by bytes
    advice: str

    @property
    def words(self) -> str:
        array = f" of {self.array}" if self.array else ""
        noun, _, rest = WHAT[self.kind].partition(" ")
        return f"{self.count:,} of {self.of:,} {noun}{array} {rest}"


Line = dict[tuple[str, str], Traffic]  # by what is counted, and by the array's name


def _by_line(processes: list[Process], stacks: Stacks) -> dict[Call, Line]:
    """The two ends of a construct are one line's."""
    calls: dict[object, Call] = {}
    lines: dict[Call, Line] = defaultdict(lambda: defaultdict(Traffic))
    for process in processes:
        for (site, what, name), traffic in process.traffic.items():
            call = stacks.call(process.sites[site])
            total = lines[calls.setdefault(call.stack[:1], call)][what, name]
            total.count += traffic.count
            total.bytes += traffic.bytes
            total.seconds += traffic.seconds
    return lines


def _is_worth_telling(kind: str, wasted: Traffic, whole: Traffic) -> bool:
    """A copy that is only now and then in vain can't be saved by a change of its line."""
    if kind == "repeated map":
        return wasted.count >= LEAST_REPEATS and wasted.bytes >= LEAST_BYTES
    return wasted.bytes >= LEAST_BYTES and 2 * wasted.count >= whole.count


def _way(line: Line, name: str) -> str:
    """What is left of a repeated map's type, once it is outside the loop."""

    def count(what: str) -> int:
        return line.get((what, name), Traffic()).count

    to = count("upload") > count("unread upload")
    back = count("download") > max(count("needless download"), count("unread download"))
    return ("to" if to else "") + ("from" if back else "") or "alloc"


def _advice(kind: str, call: Call, line: Line, name: str) -> str:
    spelt = name or "the array"
    if kind != "repeated map":
        return (FOR_CUDA if call.operation.startswith("cu") else FOR_OPENMP)[kind].format(
            name=spelt
        )
    return (
        AROUND.format(way=_way(line, name), name=spelt)
        + ". Add a `target update` wherever the host reads or changes it in between."
    )


def _of_line(call: Call, line: Line) -> list[Waste]:
    seconds = line.get(("time", ""), Traffic()).seconds
    copied = sum(each.bytes for (what, _), each in line.items() if what in ("upload", "download"))
    mapped = sum(each.bytes for (what, _), each in line.items() if what == "map")
    found = []
    for (kind, name), wasted in line.items():
        whole = line.get((kind.partition(" ")[2], name), wasted)
        is_told_otherwise = (
            kind == "unread download"
            and ("needless download", name) in line
            and line["needless download", name].count >= wasted.count
        )
        if kind in WHAT and _is_worth_telling(kind, wasted, whole) and not is_told_otherwise:
            share = wasted.bytes / (mapped if kind == "repeated map" else copied or wasted.bytes)
            figures = (wasted.count, whole.count, wasted.bytes, seconds * min(share, 1))
            found.append(Waste(kind, call, name, *figures, _advice(kind, call, line, name)))
    return found


def collect(processes: list[Process], stacks: Stacks) -> list[Waste]:
    lines = _by_line(processes, stacks)
    found = [waste for call, line in lines.items() for waste in _of_line(call, line)]
    return sorted(found, key=lambda waste: -waste.seconds)
