"""Repairs in the words of the program's own model, where wording.py has OpenMP's or CUDA's."""

from __future__ import annotations

from .stacks import Call

CUDA = "CUDA"
OPENACC = "OpenACC"

FILL = "Fill it first, with a copy, a memset or a kernel."
BOUND = "Bound the index, or allocate all that the kernel uses."
KOKKOS_FENCE = (
    "Call Kokkos::fence() between the two, or fence() of the first one's execution space instance. "
    "A parallel_for, and a deep_copy that is given an instance, return before they are done."
)
UPDATE_SELF = "Put `#pragma acc update self` for {name} before the read."
UPDATE_DEVICE = "Put `#pragma acc update device` for {name} after the change."
WAS_PRESENT = "The array was present, so an inner data clause copied nothing. "
COPY_IN = "Change the clause of {name} from `create` to `copyin`, or from `copyout` to `copy`."
ATOMIC = "Add a `reduction` clause for it, or put `#pragma acc atomic` before the update."
PRIVATE = "If it is a temporary, make it `private`, or declare it inside the loop."
INDEPENDENT = (
    "A loop's iterations must not depend on each other: write to a second array, or mark the loop "
    "`seq`."
)
SECTION = "Bound the index, or lengthen the section in the data clause."

# By cause, as in wording.py.
REPAIRS = {
    CUDA: {
        "missing-wait": "Wait for the call's stream between the two, with cudaStreamSynchronize.",
        "tasks-unordered": "Put a lock, a barrier or a join between the two. Before that, the "
        "first thread must wait for what it has queued.",
        "device-pointer": "Copy it to the host and send that, or use a GPU-aware MPI and switch "
        "that on.",
        "host-pointer": "Allocate it with cudaMalloc, and copy the data there.",
        "past-end": "Compare the sizes, strides and padding with what was allocated.",
        "unwritten": f"{FILL} For a library's output, pass beta = 0.",
        "unwritten:allocation": FILL,
        "unwritten:copy": "Set the copy's source first.",
        "first-nan:unset": f"{FILL} Multiplying it by zero doesn't clear it.",
        "out-of-bounds": BOUND,
        "out-of-bounds:before": BOUND,
        "out-of-bounds:stray": BOUND,
    },
    OPENACC: {
        "nowait-unfinished": "Put `#pragma acc wait` for that queue between the two, or give both "
        "the same `async` queue.",
        "missing-wait": "Wait for the call's stream between the two, with cudaStreamSynchronize, "
        "or run it on the stream from acc_get_cuda_stream.",
        "tasks-unordered": "Put a lock, a barrier or a join between the two.",
        "host-pointer": "Take the device's address with `host_data use_device`.",
        "stale-host-copy": UPDATE_SELF,
        "stale-host-copy:present": WAS_PRESENT + UPDATE_SELF,
        "stale-host-copy:part": "Only a part was copied. Lengthen that `update self` or `copyout`.",
        "stale-host-copy:ended": "The data left the device with no copy back. Change its clause "
        "from `copyin` to `copy`, or from `create` or `delete` to `copyout`.",
        "stale-host-copy:lost": "Copy {name} back before it is uploaded again: with `copy`, "
        "`copyout` or `#pragma acc update self`.",
        "stale-device-copy": UPDATE_DEVICE,
        "stale-device-copy:present": WAS_PRESENT + UPDATE_DEVICE,
        "stale-device-copy:part": "Only a part was copied. Lengthen that `update device`.",
        "unwritten": COPY_IN,
        "unwritten:map": COPY_IN,
        "unwritten:copy": COPY_IN,
        "unwritten:download": COPY_IN + " Or else copy back only the part that the device sets.",
        "out-of-bounds": SECTION,
        "out-of-bounds:before": SECTION,
        "kernel-race": INDEPENDENT,
        "kernel-race:lanes": INDEPENDENT,
        "kernel-race:blocks": INDEPENDENT,
        "kernel-race:sum": ATOMIC,
        "kernel-race:update": ATOMIC,
        "kernel-race:mixed": "Put `#pragma acc atomic` before both.",
        "kernel-race:temporary": PRIVATE,
        "kernel-race:overwrite": PRIVATE,
    },
    "Thrust": {
        "streams-unordered": "Give both the same stream, or call cudaStreamSynchronize or "
        "cudaStreamWaitEvent between them. With par_nosync, an algorithm only queues its work.",
    },
    "Kokkos": {
        "missing-wait": KOKKOS_FENCE,
        "streams-unordered": KOKKOS_FENCE,
        "unwritten:allocation": "Fill the View first, with deep_copy or a kernel, or make it "
        "without WithoutInitializing.",
        "out-of-bounds": "Compare the policy's range with the View's extents.",
        "out-of-bounds:before": "Compare the policy's range with the View's extents.",
        "kernel-race:sum": "Use parallel_reduce, or Kokkos::atomic_add.",
        "kernel-race:update": "Use Kokkos::atomic_add, a View with the Atomic trait, or a "
        "ScatterView.",
        "kernel-race": "Write to a second View, or put team_barrier() between the two. The "
        "iterations of a parallel_for must not depend on each other.",
        "kernel-race:lanes": "Write to a second View, or put team_barrier() between the two.",
        "kernel-race:blocks": "Write to a second View, or split the kernel between the two.",
    },
    "PyTorch": {
        "streams-unordered": "Call second.wait_stream(first) between the two. If the tensor was "
        "freed in between, call tensor.record_stream(stream) for the stream that didn't make it.",
        "missing-wait": "Call stream.synchronize() between the two. A copy with non_blocking=True "
        "returns before it is done.",
        "unwritten:allocation": "Make it with torch.zeros, or fill what torch.empty gives.",
    },
    "CuPy": {
        "streams-unordered": "Call second.wait_event(first.record()) between the two, or use one "
        "stream.",
        "missing-wait": "Call stream.synchronize() between the two.",
        "unwritten:allocation": "Make it with cupy.zeros, or fill what cupy.empty gives.",
    },
}


def of(calls: list[Call], uses_openmp: bool) -> list[str]:
    """The models whose words fit, the nearest first."""
    own = [call.framework for call in calls if call.framework in REPAIRS]
    if any("OpenACC" in call.operation or call.operation.startswith("acc_") for call in calls):
        own.append(OPENACC)
    return own + ([] if uses_openmp else [CUDA])


def repair(cause: str, models: list[str]) -> str:
    return next((REPAIRS[model][cause] for model in models if cause in REPAIRS[model]), "")


def in_own_words(title: str, models: list[str]) -> str:
    return title.replace("nowait", "async") if OPENACC in models else title
