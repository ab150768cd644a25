"""What each kind of finding is called, and how to repair it."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str  # {number} is the finding's status or size
    repair: str  # {name} is the buffer's
    in_region: str = ""  # the repair for OpenMP, where that differs


ASK_TRIAGE = " `shakedown triage` names the line."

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
    "kernel-race": Kind(
        "one thread reads what another writes, with no barrier between them",
        "Put __syncthreads() between the two. If each thread needs the old values, write to a "
        "second array.",
        "If both are in one loop, its iterations depend on each other: write to a second array. "
        "If not, put `#pragma omp barrier` between the two, or drop a `nowait`.",
    ),
    "divergent-barrier": Kind(
        "threads of one block or team wait at different barriers",
        "Move the barrier out of the branch, so that all threads reach the same one.",
    ),
    "kernel-crash": Kind(
        "a kernel crashes, with status {number}",
        "Look at its assertions, its indices into shared and local arrays, and its depth of calls."
        + ASK_TRIAGE,
    ),
    "first-nan": Kind(
        "a NaN is computed from numbers",
        "Keep the arguments of roots and logarithms in range, also after rounding, and divisors "
        "from zero. An infinity times zero, or less another, is a NaN too.",
    ),
    "map-too-long": Kind(
        "a map reaches {number} bytes past the end of the host's allocation",
        "Shorten the section. It is [start:length], counted in elements.",
    ),
}

PRESENT = "The array was present, so an inner `map({way}:)` copied nothing. "
BOUND = (
    "Bound the index. Allocate or map all that the kernel uses, also what pointers in its "
    "structures point to."
)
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
    "stale-host-copy:mirror": Kind(
        "the host reads a mirror whose View has other values",
        "Call Kokkos::deep_copy(mirror, view) before the read. If the old values are meant, make "
        "it with create_mirror, as create_mirror_view gives the View itself on a host's back end.",
    ),
    "stale-device-copy:mirror": Kind(
        "the device reads a View whose mirror the host has changed",
        "Call Kokkos::deep_copy(view, mirror) after the change.",
    ),
    "stale-host-copy:copied": Kind(
        "", "Copy the buffer back before the read, unless the old values are meant."
    ),
    "stale-device-copy:copied": Kind(
        "", "Copy the array to the device again, unless the host now uses it for something else."
    ),
    "stale-host-copy:part": Kind("", PART.format(way="from")),
    "stale-device-copy:part": Kind("", PART.format(way="to")),
    "out-of-bounds:crash": Kind(
        "a kernel crashes on an address where there is no memory",
        BOUND + ASK_TRIAGE,
    ),
    "out-of-bounds:stray": Kind("a kernel crashes on an address where there is no memory", BOUND),
    "out-of-bounds:freed": Kind(
        "a kernel crashes on a buffer that has been freed",
        "Free or unmap it only after its last use, and renew the pointers to it.",
    ),
    "kernel-crash:misaligned": Kind(
        "a kernel crashes on a misaligned address",
        "An address must be a multiple of its access's size. Look for a cast to a wider type.",
    ),
    "first-nan:infinity": Kind(
        "a NaN is computed, by a kernel that has read an infinity",
        "Find where the infinity arose, by an overflow or a division by zero.",
    ),
    "first-nan:unset": Kind(
        "a NaN comes out of memory that nothing wrote",
        "Fill the buffer first, or map it with `to`. Multiplying it by zero doesn't clear it.",
    ),
    "first-nan:upload": Kind(
        "a NaN comes from an upload",
        "The host's code made it, read it from a file or got it from another rank. Look there.",
    ),
    "first-nan:read": Kind(
        "a NaN that was in memory gets into arithmetic",
        "If it marks a missing value, test for it with isnan before it is used.",
    ),
    "kernel-race:sum": Kind(
        "all threads update one place, with no atomic",
        "Use atomicAdd or its like, or reduce within each block first.",
        "Add a `reduction` clause for it, or put `#pragma omp atomic` before the update.",
    ),
    "kernel-race:update": Kind(
        "several threads update the same place, with no atomic",
        "Use atomicAdd or its like.",
        "Put `#pragma omp atomic` before the update, or add a `reduction` clause for it.",
    ),
    "kernel-race:temporary": Kind(
        "all threads overwrite one place",
        "Use a local variable, or let only one thread write it.",
        "If it is a temporary, make it `private`, or declare it inside the loop. If the last "
        "iteration's value is meant, make it `lastprivate`.",
    ),
    "kernel-race:overwrite": Kind(
        "several threads overwrite the same place",
        "Give each thread a place of its own, or put __syncthreads() between those of one block.",
        "If it is a temporary, make it `private`, or declare it inside the loop. If not, give "
        "each iteration a place of its own.",
    ),
    "kernel-race:same": Kind(
        "several threads store the same value in one place",
        "This does no harm while the values are the same. Let one thread store it, or store it "
        "atomically.",
    ),
    "kernel-race:widths": Kind(
        "threads store to one place, with stores of different widths",
        "Their values can't be compared. Unless those are the same, let one thread store there, or "
        "put a barrier between the two.",
    ),
    "kernel-race:lanes": Kind(
        "one thread reads what another of its warp writes, with no sync between them",
        "Put __syncwarp() between the two. Since Volta, a warp's lanes needn't move in step.",
        KINDS["kernel-race"].in_region,
    ),
    "kernel-race:blocks": Kind(
        "one thread reads what another writes, in another block or team",
        "Write to a second array, or split the kernel between the two. __syncthreads() orders "
        "only a block's own threads.",
        "Write to a second array, or split the region between the two. Nothing orders teams, and "
        "a loop's iterations must not depend on each other.",
    ),
    "kernel-race:mixed": Kind(
        "one thread uses a place atomically, and another plainly",
        "Make both atomic, or put a barrier or a kernel's end between the two.",
        "Put `#pragma omp atomic` before both, or a barrier or a region's end between them.",
    ),
    "kernel-race:scope": Kind(
        "an atomic with the scope of a block is shared with another block",
        "Use the scope of the device: atomicAdd, and not atomicAdd_block.",
    ),
    "kernel-race:fence": Kind(
        "two blocks or teams keep order by atomics, but the kernel has no fence",
        "Call __threadfence() after the store and before the load, or use release and acquire.",
        "Locks and `critical` order only one team's threads. Use `reduction` or `atomic`.",
    ),
    "kernel-race:flag": Kind(
        "two threads use the same place, and one writes",
        "This is right if a volatile flag orders them, which the checker can't see here. If not, "
        "put a barrier between the two.",
    ),
    "divergent-barrier:skipped": Kind(
        "only some threads of a block or team reach a barrier",
        "Move the barrier out of the branch or loop, so that all threads reach it.",
    ),
    "unwritten:shared": Kind(
        "a kernel reads shared memory that nothing set",
        "Set it first, and put a barrier after that. Shared memory starts with what an earlier "
        "block left there.",
    ),
    "out-of-bounds:shared": Kind(
        "a kernel reaches {number} bytes past the end of its shared memory",
        "Bound the index, or enlarge the array. A launch gives the dynamic size in bytes.",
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


def repair(
    cause: str, earlier_operation: str, name: str, is_region: bool, in_own_model: str = ""
) -> str:
    kind = cause.partition(":")[0]
    own = CAUSES.get(cause, NO_CAUSE)
    words = own if own.repair else KINDS[kind]
    text = in_own_model or (is_region and words.in_region) or words.repair
    after_copy = kind in ("streams-unordered", "missing-wait") and PLAIN_COPY.fullmatch(
        earlier_operation
    )
    return text.format(name=name or "the array") + (PLAIN_COPY_REPAIR if after_copy else "")
