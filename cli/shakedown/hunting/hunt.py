"""shakedown hunt: reruns targets, past their failures, and stores every run."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path

from ..base import processes, results, text
from ..base.progress import Progress
from ..base.results import Record
from ..node import gpus
from ..node.gpus import Gpu
from ..reports import terminal_report
from ..reports.tally import Tally
from ..runs import named_files, pool, replay, settings
from ..runs.attempt import Attempt
from ..runs.checking import Checker
from ..runs.pool import Job, Pool, Run
from ..runs.targets import Target


@dataclass(frozen=True)
class Plan:
    targets: list[Target]
    folder: Path
    runs: int | None  # of each target; None for as many as `seconds` allow
    seconds: float = float("inf")
    width: int | None = None
    contention: int = 1
    variants: list[dict[str, str]] = field(default_factory=lambda: [{}])
    pin: bool = True
    checker: Checker | None = None
    shake: bool = False

    def settings_for(self, target: Target) -> dict[str, str]:
        inherited = settings.inherited(target, shaken_if_own=self.checker is None)
        return {**inherited, "SHAKEDOWN_SHAKE": "1"} if self.shake else inherited


def _series(plan: Plan, target: Target, cards: list[Gpu]) -> str:
    """Runs count towards the same total only if all of this is the same."""
    identity: list[object] = [
        socket.gethostname(),
        sorted({card.model for card in cards}),
        target.name,
        target.command,
        str(target.folder),
        target.program.compiler,
        target.program.libraries,
        plan.settings_for(target),
        os.environ.get("SHAKEDOWN_SEED"),
        plan.variants,
        plan.contention,
    ]
    if target.limit_is_chosen:
        identity.append(target.seconds)
    if checker := plan.checker:
        silenced = [(entry.kind, entry.pattern) for entry in checker.silenced]
        identity += [checker.order_only, silenced]
        identity += ["thorough"] if checker.thorough else []
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]


def _jobs(plan: Plan, done: dict[str, set[int]]) -> Iterator[Job]:
    """Round by round, so that a hunt that is cut short has tried every target alike."""
    inherited = {target.name: plan.settings_for(target) for target in plan.targets}
    for round_number in itertools.count():
        first = round_number * plan.contention
        end = min(first + plan.contention, plan.runs or sys.maxsize)
        if first >= end:
            return
        change = plan.variants[round_number % len(plan.variants)]
        for target in plan.targets:
            numbers = [number for number in range(first, end) if number not in done[target.name]]
            if numbers:
                variables = {**inherited[target.name], **change}
                yield Job(target, variables, numbers, plan.checker)


def _architecture(run: Run) -> str:
    if run.gpus:
        return "+".join(sorted({gpu.architecture for gpu in run.gpus}))
    return "no GPU" if run.job.target.program.has_gpu_code else "host"


def _record(run: Run, result: Attempt, identifier: str, series: str, build: str) -> Record:
    target = run.job.target
    libraries = dict(target.program.libraries)
    if run.gpus:
        libraries["driver"] = run.gpus[0].driver
    keep = result.failed or not result.accepted
    record = Record(
        format_version=results.FORMAT_VERSION,
        id=identifier,
        series=series,
        number=run.number,
        test=target.name,
        verdict=result.verdict,
        accepted=result.accepted,
        excuse=result.excuse,
        reason=result.reason,
        seed=run.seed,
        settings=run.job.settings,
        contention=len(run.job.numbers),
        started=datetime.fromtimestamp(run.started, timezone.utc).isoformat(timespec="seconds"),
        seconds=round(result.seconds, 3),
        node=socket.gethostname(),
        gpus=[{"model": gpu.model, "uuid": gpu.uuid} for gpu in run.gpus],
        architecture=_architecture(run),
        compiler=target.program.compiler,
        libraries=libraries,
        replay=replay.line(run, result) if keep or result.findings else "",
        output=text.shortened(result.output) if keep else "",
        build=build,
    )
    if result.check:
        record["check"] = result.check
    if result.post_mortem and not result.accepted:
        record["post_mortem"] = result.post_mortem
    return record


def _earlier_runs(
    plan: Plan, series: dict[str, str], builds: dict[str, str], tally: Tally
) -> tuple[dict[str, set[int]], int]:
    """The numbers of each test's runs, and how many runs were of another build."""
    done: dict[str, set[int]] = defaultdict(set)
    outdated = 0
    # A lost run is made again, and another hunt may be half way through a line. So neither is a
    # gap in this hunt's own result.
    lost = Tally()
    for record in results.read(results.files_in([plan.folder], lost.miss), lost.miss):
        test = record["test"]
        if record["series"] != series.get(test):
            continue
        if record.get("build") == builds[test]:
            done[test].add(record["number"])
            tally.add(record)
        else:
            outdated += 1
    for complaint in lost.not_read():
        print(text.plain(complaint), file=sys.stderr)
    return done, outdated


def hunt(plan: Plan) -> int:
    on_host = all(target.program.offloads_to_host_only for target in plan.targets)
    cards = [] if on_host else gpus.visible()
    writer = results.Writer(plan.folder)
    series = {target.name: _series(plan, target, cards) for target in plan.targets}
    tally = Tally()
    builds = {target.name: named_files.build_stamp(target) for target in plan.targets}
    done, outdated = _earlier_runs(plan, series, builds, tally)

    missing = None
    if plan.runs:
        counted = sum(number < plan.runs for numbers in done.values() for number in numbers)
        missing = plan.runs * len(plan.targets) - counted
    progress = Progress(missing)
    if outdated:
        runs = text.counted(outdated, "run")
        progress.say(f"Not counted: {runs} in {plan.folder} from before a rebuild.")
        progress.say("`report` still counts them, so use a new folder after a repair.")
    if missing == 0:
        progress.say(f"{plan.folder} has these runs already. Raise -n, or name another folder.")
    elif tally.runs:
        progress.say(f"Resuming after {text.counted(tally.runs, 'run')} in {plan.folder}.")
    if plan.runs and plan.runs < len(plan.variants) * plan.contention:
        progress.say(f"Trying every setting takes -n {len(plan.variants) * plan.contention}.")

    pool.stop_on_signals()
    runner = Pool(plan.width or pool.default_width(plan.targets, cards), cards, plan.pin)
    announced = set()
    deadline = time.monotonic() + plan.seconds
    for run, result in runner.results(_jobs(plan, done), deadline):
        name = run.job.target.name
        record = _record(run, result, writer.next_id(), series[name], builds[name])
        writer.append(record)
        tally.add(record)
        if not result.accepted and name not in announced:
            announced.add(name)
            progress.say(f"First failure of {name}: {result.verdict}")
        progress.count(result.accepted)
    progress.clear()

    print(terminal_report.render(tally))
    cut_short = processes.stopping.is_set()
    if cut_short or (missing and progress.runs < missing):
        progress.say("The hunt stopped early. The same command resumes it.")
    return 3 if cut_short and tally.status == 0 else tally.status
