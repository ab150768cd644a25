"""What each kind of finding is called, and how to repair it."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str  # {number} is the finding's status or size
    repair: str  # {name} is the buffer's


KINDS = {
    "missing-wait": Kind(
        "nothing waits for the stream",
        "Wait for the call's stream between the two, with cudaStreamSynchronize. Target regions "
        "follow no CUDA stream, not even the default one, and LLVM's `interop use` doesn't wait.",
    ),
    "streams-unordered": Kind(
        "nothing orders two streams",
        "Use one stream, or make the second wait for an event on the first: cudaStreamWaitEvent. "
        "In a graph, add an edge. A dependent launch must first call "
        "cudaGridDependencySynchronize.",
    ),
    "nowait-unfinished": Kind(
        "nothing waits for the nowait construct",
        "Put `#pragma omp taskwait` between the two, or drop `nowait`. If both are constructs or "
        "tasks, give each a `depend` clause on the data.",
    ),
    "tasks-unordered": Kind(
        "nothing orders two tasks or threads",
        "Give both tasks a `depend` clause on the data, or put a `taskwait`, a barrier or a lock "
        "between the two.",
    ),
    "request-unfinished": Kind(
        "nothing waits for the MPI request",
        "Complete the request first, with MPI_Wait, or use another buffer.",
    ),
    "shared-handle": Kind(
        "two threads share a handle, and one sets its stream",
        "Give each thread its own handle, or hold a lock from setting the stream to the call.",
    ),
    "device-pointer": Kind(
        "a device address goes to an MPI that is not GPU-aware",
        "Send the host's copy, after `#pragma omp target update from`, or use a GPU-aware MPI and "
        "switch that on.",
    ),
    "shared-work-area": Kind(
        "one work area is in use on two streams",
        "Give each stream its own plan and work area, or order the two calls.",
    ),
    "failed-call": Kind(
        "a call fails with status {number}", "Check the status, and mend its cause."
    ),
    "info-unread": Kind(
        "devInfo is {number}, and nothing reads it",
        "Wait for the stream and read devInfo. The call's status doesn't tell of this failure.",
    ),
    "small-workspace": Kind(
        "the workspace is smaller than the {number} elements that the routine asks for",
        "Ask this routine's own bufferSize, with the same arguments.",
    ),
    "host-pointer": Kind(
        "a host address is used as a device pointer",
        "Map the data, and take its address with `use_device_ptr` or `use_device_addr`.",
    ),
    "wrong-device": Kind(
        "the data is on another device",
        "Use the device that has the data. For a library, call cudaSetDevice before making the "
        "handle or plan.",
    ),
    "past-end": Kind(
        "the call reaches {number} bytes past the end of its buffer",
        "Compare the sizes, strides and padding with what was mapped or allocated.",
    ),
    "not-hermitian": Kind(
        "the input of a C2R transform is not Hermitian",
        "Make X(-k) the conjugate of X(k) where both are stored. Modes that are their own "
        "opposite, such as k = 0, must be real.",
    ),
    "destroyed-input": Kind(
        "the input of a C2R transform is used again",
        "Transform a copy. An out-of-place C2R transform may overwrite its input.",
    ),
    "unwritten": Kind(
        "a call reads memory that nothing wrote",
        "Fill it first, or map it with `to`. For an output, pass beta = 0.",
    ),
    "stale-host-copy": Kind(
        "the host reads a copy that the device has changed",
        "Add `#pragma omp target update from({name})` before the read.",
    ),
    "stale-device-copy": Kind(
        "the device reads a copy that the host has changed",
        "Add `#pragma omp target update to({name})` after the change.",
    ),
    "out-of-bounds": Kind(
        "a kernel reaches {number} bytes past the end of its buffer",
        "Map or allocate all that the kernel uses, or bound its indices. Neighbouring sections "
        "that are mapped one by one are not neighbours on the device.",
    ),
    "map-too-long": Kind(
        "a map reaches {number} bytes past the end of the host's allocation",
        "Shorten the section. It is [start:length], counted in elements.",
    ),
}

PRESENT = "The array was present, so an inner `map({way}:)` copied nothing. "
PART = "Only a part was copied. Lengthen the section of that `update {way}` or `map({way}:)`."

# What differs for a kind with a colon and a cause after it. An empty text stays the kind's.
CAUSES = {
    "small-workspace:bytes": Kind(
        "the workspace is smaller than the {number} bytes that the routine asks for", ""
    ),
    "unwritten:map": Kind(
        "a kernel reads memory that nothing wrote",
        "Change the map of {name} from `alloc` to `to`, or from `from` to `tofrom`. Or else add "
        "`#pragma omp target update to({name})`, or set it on the device.",
    ),
    "unwritten:allocation": Kind(
        "a kernel reads memory that nothing wrote", "Fill it first, with a copy or a kernel."
    ),
    "stale-host-copy:ended": Kind(
        "",
        "The mapping ended with no copy back. Change the map of {name} from `to` to `tofrom`, or "
        "from `alloc`, `release` or `delete` to `from`.",
    ),
    "unwritten:download": Kind(
        "what is read was downloaded from memory that nothing wrote",
        "Change the map of {name} from `alloc` to `to`, or from `from` to `tofrom`. Or else "
        "download only the part that the device sets.",
    ),
    "unwritten:copy": Kind(
        "what is read was copied from memory that nothing wrote",
        "Set the copy's source first: change its map from `alloc` to `to`, or fill it on the "
        "device.",
    ),
    "stale-host-copy:lost": Kind(
        "an old copy is read, as the device's result was thrown away",
        "Copy {name} back before it is uploaded or mapped again: with `tofrom` or `from` at the "
        "end of its mapping, or with `#pragma omp target update from({name})`.",
    ),
    "stale-host-copy:present": Kind(
        "",
        PRESENT.format(way="from")
        + "Make that `map(always, from:)`, or add `#pragma omp target update from({name})`.",
    ),
    "stale-device-copy:present": Kind(
        "",
        PRESENT.format(way="to")
        + "Make that `map(always, to:)`, or add `#pragma omp target update to({name})`.",
    ),
    "stale-host-copy:part": Kind("", PART.format(way="from")),
    "stale-device-copy:part": Kind("", PART.format(way="to")),
    "out-of-bounds:crash": Kind(
        "a kernel crashes on an address where there is no memory",
        "Map all that the region uses, also what pointers in its structures point to, and bound "
        "its indices. compute-sanitizer's memcheck names the instruction.",
    ),
    "out-of-bounds:before": Kind(
        "a kernel reaches {number} bytes before the start of its buffer", ""
    ),
}

NO_CAUSE = Kind("", "")

PLAIN_COPY = re.compile(r"cu(da)?Mem(cpy|set)(?!.*Async).*|cublasSet(Vector|Matrix)(_64)?")
PLAIN_COPY_REPAIR = (
    " A plain copy or memset is on the default stream, and may return before its data has landed."
    " A non-blocking stream doesn't wait for it."
)

STATUS_NAMES = {
    "cufft": {
        1: "INVALID_PLAN",
        2: "ALLOC_FAILED",
        3: "INVALID_TYPE",
        4: "INVALID_VALUE",
        5: "INTERNAL_ERROR",
        6: "EXEC_FAILED",
        8: "INVALID_SIZE",
    },
    "cublas": {
        1: "NOT_INITIALIZED",
        3: "ALLOC_FAILED",
        7: "INVALID_VALUE",
        13: "EXECUTION_FAILED",
        15: "NOT_SUPPORTED",
    },
    "cusolver": {
        1: "NOT_INITIALIZED",
        2: "ALLOC_FAILED",
        3: "INVALID_VALUE",
        6: "EXECUTION_FAILED",
        7: "INTERNAL_ERROR",
    },
    "cuda": {
        1: "InvalidValue",
        2: "MemoryAllocation",
        100: "NoDevice",
        101: "InvalidDevice",
        400: "InvalidResourceHandle",
        700: "IllegalAddress",
    },
}


def title(cause: str, operation: str, number: int) -> str:
    kind = cause.partition(":")[0]
    text = (CAUSES.get(cause, NO_CAUSE).title or KINDS[kind].title).format(number=number)
    for library, names in STATUS_NAMES.items():
        if kind == "failed-call" and operation.startswith(library) and number in names:
            return f"{text} ({names[number]})"
    return text


def repair(cause: str, earlier_operation: str, name: str) -> str:
    kind = cause.partition(":")[0]
    text = CAUSES.get(cause, NO_CAUSE).repair or KINDS[kind].repair
    after_copy = kind in ("streams-unordered", "missing-wait") and PLAIN_COPY.fullmatch(
        earlier_operation
    )
    return text.format(name=name or "the array") + (PLAIN_COPY_REPAIR if after_copy else "")
