"""The shell command that makes a run again."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from ..base import shell
from . import named_files
from .attempt import Attempt
from .pool import Run
from .targets import Kind, Target

ONLY_CTEST_GIVES = ("FIXTURES_REQUIRED", "ENVIRONMENT_MODIFICATION", "RESOURCE_GROUPS")


def _this_command() -> str:
    file = Path(sys.argv[0]).resolve()
    on_path = shutil.which("shakedown")
    return "shakedown" if on_path and Path(on_path).resolve() == file else str(file)


def _uses_seed(run: Run, result: Attempt) -> bool:
    target = run.job.target
    return (
        target.kind is Kind.OWN
        or run.job.settings.get("SHAKEDOWN_SHAKE") == "1"
        or run.seed in result.output
        or named_files.mention(target, "SHAKEDOWN_SEED")
    )


def _needs_ctest(target: Target, result: Attempt) -> bool:
    """A finding needs no judge, and CTest's time limit might cut the slower run short."""
    if target.test is None or target.kind is Kind.BARE:
        return False
    # CTest's listing alters bytes that are not UTF-8.
    is_exact = all(word.isascii() for word in (*target.command, *target.variables.values()))
    stands_alone = not any(key in target.test.properties for key in ONLY_CTEST_GIVES)
    return not (result.findings and is_exact and stands_alone)


def line(run: Run, result: Attempt) -> str:
    target, checker = run.job.target, run.job.checker
    variables = dict(run.job.settings)
    if _uses_seed(run, result):
        variables["SHAKEDOWN_SEED"] = run.seed

    prefix = []
    if checker:
        shake = ["--shake"] if variables.pop("SHAKEDOWN_SHAKE", "0") == "1" else []
        prefix = [_this_command(), "check", *shake, *checker.options(), "--"]
    if target.test and _needs_ctest(target, result):
        ctest = ["ctest", "--test-dir", str(target.build), "-V", *target.test.selector]
        return shell.with_variables(variables, [*prefix, *ctest])
    command = shell.with_variables({**variables, **target.variables}, [*prefix, *target.command])
    return f"cd {shell.quote(str(target.folder))} && {command}"
