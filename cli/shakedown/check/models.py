"""Repairs in the words of the program's own model, where wording.py has OpenMP's or CUDA's."""

from __future__ import annotations

from .stacks import Call

CUDA = "CUDA"

FILL = "Fill it first, with a copy, a memset or a kernel."
BOUND = "Bound the index, or allocate all that the kernel uses."
KOKKOS_FENCE = (
    "Call Kokkos::fence() between the two, or fence() of the first one's execution space instance. "
    "A parallel_for, and a deep_copy that is given an instance, return before they are done."
)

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
    return own + ([] if uses_openmp else [CUDA])


def repair(cause: str, models: list[str]) -> str:
    return next((REPAIRS[model][cause] for model in models if cause in REPAIRS[model]), "")
