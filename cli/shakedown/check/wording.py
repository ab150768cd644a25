"""What each kind of finding is called, and how to repair it."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str  # {number} is the finding's status or size
    repair: str


KINDS = {
    "missing-wait": Kind(
        "nothing waits for the stream",
        "Wait for the call's stream between the two, with cudaStreamSynchronize. Target regions "
        "follow no CUDA stream, not even the default one, and LLVM's `interop use` doesn't wait.",
    ),
    "streams-unordered": Kind(
        "nothing orders two streams",
        "Use one stream, or make the second wait for an event on the first: cudaStreamWaitEvent. "
        "In a graph, add an edge.",
    ),
    "nowait-unfinished": Kind(
        "nothing waits for the nowait construct",
        "Put `#pragma omp taskwait` before the call, or drop `nowait`.",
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
        "the workspace is smaller than the {number} {unit} that the routine asks for",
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
}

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


def title(kind: str, operation: str, number: int) -> str:
    """A size that is not in elements has its unit after the kind and a colon."""
    kind, _, unit = kind.partition(":")
    text = KINDS[kind].title.format(number=number, unit=unit or "elements")
    for library, names in STATUS_NAMES.items():
        if kind == "failed-call" and operation.startswith(library) and number in names:
            return f"{text} ({names[number]})"
    return text


def repair(kind: str, earlier_operation: str) -> str:
    after_copy = kind in ("streams-unordered", "missing-wait") and PLAIN_COPY.fullmatch(
        earlier_operation
    )
    return KINDS[kind].repair + (PLAIN_COPY_REPAIR if after_copy else "")
