"""Keeps several runs going at once, and deals them over the node's GPUs."""

from __future__ import annotations

import dataclasses
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from ..base import processes, verdicts
from ..node.gpus import Gpu
from . import attempt
from .attempt import Attempt
from .checking import Checker
from .targets import Kind, Target

RUNS_PER_GPU = 4  # the driver starts one process at a time, so more gain nothing
LOOKAHEAD = 64
MOST_RUNS_AT_ONCE = 1024
SIGNAL_SECONDS = 0.2
MOST_RETRIES = 3


@dataclass(frozen=True)
class Job:
    """Runs of one target that start together, on the same GPU."""

    target: Target
    settings: dict[str, str]
    numbers: Sequence[int]
    checker: Checker | None = None
    is_armed: bool = True  # for a post-mortem, where there is no checker


@dataclass(frozen=True)
class Run:
    job: Job
    number: int
    seed: str
    gpus: list[Gpu]
    started: float

    @property
    def variables(self) -> dict[str, str]:
        return {**self.job.settings, "SHAKEDOWN_SEED": self.seed}


def default_width(targets: Sequence[Target], gpus: Sequence[Gpu]) -> int:
    """Only Shakedown's own tests are known to be safe beside one another."""
    if any(target.kind is not Kind.OWN for target in targets):
        return 1
    cores = len(os.sched_getaffinity(0))
    return min(cores, RUNS_PER_GPU * len(gpus)) if gpus else cores


def stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: processes.stopping.set())


def _attempt(job: Job, variables: dict[str, str]) -> Attempt:
    """CTest's limits and the watchdogs go on counting while a job is suspended. So a hang in such
    a run is not believed, and the run is made again with that much more time."""
    target = job.target
    for _ in range(1 + MOST_RETRIES):
        if job.checker:
            result = job.checker.run(target, variables)
        elif job.is_armed:
            result = attempt.run_armed(target, variables)
        else:
            result = attempt.run(target, variables, {})
        if (
            result.verdict != verdicts.HANG
            or not result.suspended_seconds
            or processes.stopping.is_set()
        ):
            break
        target = dataclasses.replace(target, seconds=target.seconds + result.suspended_seconds)
    return result


def _perform(run: Run) -> Attempt:
    variables = run.variables
    if run.gpus:
        variables["CUDA_VISIBLE_DEVICES"] = ",".join(gpu.uuid for gpu in run.gpus)
    result = _attempt(run.job, variables)
    if not result.accepted and result.verdict not in (verdicts.FAILED, verdicts.FINDING):
        # A scheduler signals all of a job's processes, and this one may hear of it last.
        processes.stopping.wait(SIGNAL_SECONDS)
    return result


class Pool:
    def __init__(self, width: int, gpus: list[Gpu], pin: bool = True) -> None:
        self.width = width
        self.gpus = gpus
        self.pin = pin
        self.active: dict[Future[Attempt], Run] = {}
        self.visits: Counter[tuple[str, str]] = Counter()

    def _fits(self, job: Job) -> bool:
        running = {id(run.job): run.job.target for run in self.active.values()}.values()
        if not running:
            return True
        if job.target.alone or any(target.alone for target in running):
            return False
        return sum(target.processors for target in running) + job.target.processors <= self.width

    def _is_locked(self, job: Job) -> bool:
        return any(job.target.locks & run.job.target.locks for run in self.active.values())

    def _gpus_for(self, target: Target) -> list[Gpu]:
        if target.program.offloads_to_host_only:
            return []
        if target.needs_all_gpus or not self.pin or not self.gpus:
            return self.gpus
        # A test should meet every card, or a fault of one card can't be told from its own.
        load = Counter(gpu.uuid for run in self.active.values() for gpu in run.gpus)
        chosen = min(
            self.gpus, key=lambda gpu: (self.visits[target.name, gpu.uuid], load[gpu.uuid])
        )
        self.visits[target.name, chosen.uuid] += 1
        return [chosen]

    def _start(self, job: Job, threads: ThreadPoolExecutor) -> None:
        gpus = self._gpus_for(job.target)
        for number in job.numbers:
            seed = {**job.settings, **os.environ}.get("SHAKEDOWN_SEED") or str(
                random.getrandbits(32)
            )
            run = Run(job, number, seed, gpus, time.time())
            self.active[threads.submit(_perform, run)] = run

    def _take_next(self, waiting: list[Job], jobs: Iterator[Job]) -> Job | None:
        """Jobs start in order, except that one may pass another which waits for a lock."""
        for position in range(LOOKAHEAD):
            if position == len(waiting):
                job = next(jobs, None)
                if job is None:
                    break
                waiting.append(job)
            if not self._is_locked(waiting[position]):
                return waiting.pop(position) if self._fits(waiting[position]) else None
        return None

    def results(
        self, jobs: Iterable[Job], deadline: float = float("inf")
    ) -> Iterator[tuple[Run, Attempt]]:
        """Each run as it ends. None starts after `deadline`, and those cut short are dropped."""
        remaining = iter(jobs)
        waiting: list[Job] = []
        with ThreadPoolExecutor(MOST_RUNS_AT_ONCE) as threads:
            try:
                while not processes.stopping.is_set():
                    while time.monotonic() < deadline:
                        job = self._take_next(waiting, remaining)
                        if job is None:
                            break
                        self._start(job, threads)
                    if not self.active:
                        return
                    for future in wait(self.active, return_when=FIRST_COMPLETED).done:
                        run = self.active.pop(future)
                        if not processes.stopping.is_set():
                            yield run, future.result()
            finally:
                if self.active:
                    processes.stopping.set()
