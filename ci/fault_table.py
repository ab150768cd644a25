#!/usr/bin/env python3
"""Writes the table of docs/toolchain-faults.md from suites/known-issues.txt."""

from __future__ import annotations

import argparse
import re
import runpy
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ISSUES = ROOT / "suites/known-issues.txt"
PAGE = ROOT / "docs/toolchain-faults.md"
START = "<!-- ci/fault_table.py writes this table from suites/known-issues.txt. -->\n"
END = "<!-- The end of the generated table. -->\n"

COMPILER = re.compile(r"any|\d+|gcc-\d+")
PLATFORM = re.compile(r"host|cuda|cusolver-[\d.]+")
WORDS = runpy.run_path(str(ROOT / "cli/shakedown/base/verdicts.py"))
FAILURE = "({WRONG_RESULT}|{CRASH}|{HANG}|{BUILD_FAILURE})".format_map(WORDS)
VERDICT = re.compile(rf"(intermittent )?{FAILURE}")
LLVM_REPORT = re.compile(r"https://github.com/llvm/llvm-project/(?:issues|pull)/(\d+)")


@dataclass(frozen=True)
class Fault:
    compilers: tuple[str, ...]
    platforms: tuple[str, ...]
    verdict: str
    reason: str
    upstream: str


def require_case(case: str) -> None:
    source = "/".join(case.split(".")[:2]) + ".c"
    if not (ROOT / "suites" / source).is_file():
        raise ValueError(f"there is no suites/{source}")


def words_of(column: str, pattern: re.Pattern[str], kind: str) -> tuple[str, ...]:
    words = tuple(column.replace(",", " ").split())
    if not words or not all(map(pattern.fullmatch, words)):
        raise ValueError(f"'{column}' is no list of {kind}")
    return words


def parse_row(line: str) -> tuple[str, Fault]:
    columns = [column.strip() for column in line.split("|")]
    if len(columns) != 6:
        raise ValueError("a row has six columns")
    case, compilers, platforms, verdict, reason, upstream = columns
    require_case(case)
    if not VERDICT.fullmatch(verdict):
        raise ValueError(f"'{verdict}' is no verdict of a failure")
    return case, Fault(
        words_of(compilers, COMPILER, "compilers"),
        words_of(platforms, PLATFORM, "back ends"),
        verdict,
        reason,
        upstream,
    )


def read_faults() -> dict[Fault, list[str]]:
    """Each fault, with the cases that show it."""
    faults: dict[Fault, list[str]] = {}
    for number, line in enumerate(ISSUES.read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            case, fault = parse_row(line)
        except ValueError as error:
            sys.exit(f"{ISSUES}:{number}: {error}")
        faults.setdefault(fault, []).append(case)
    return faults


def name_compilers(compilers: tuple[str, ...]) -> str:
    clang = [word for word in compilers if word.isdigit()]
    names = ["Clang " + ", ".join(clang)] if clang else []
    names += [word.replace("gcc-", "GCC ") for word in compilers if not word.isdigit()]
    return "; ".join(names)


def name_platforms(platforms: tuple[str, ...]) -> str:
    return ", ".join(platforms).replace("cuda", "GPU").replace("cusolver-", "cuSOLVER ")


def link(address: re.Match[str]) -> str:
    report = LLVM_REPORT.fullmatch(address[0])
    title = f"llvm-project#{report[1]}" if report else address[0].split("/")[2]
    return f"[{title}]({address[0]})"


def table(faults: dict[Fault, list[str]]) -> str:
    lines = ["| Case | Compiler | On | Verdict | Fault | Upstream |", "|---|---|---|---|---|---|"]
    for fault, cases in sorted(faults.items(), key=lambda item: item[1][0]):
        cells = (
            ", ".join(f"`{case}`" for case in cases),
            name_compilers(fault.compilers),
            name_platforms(fault.platforms),
            fault.verdict,
            fault.reason,
            re.sub(r"https://[^\s,]+", link, fault.upstream),
        )
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if it is out of date")
    arguments = parser.parse_args()

    page = PAGE.read_text()
    before, _, rest = page.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        sys.exit(f"{PAGE} lacks the comments that mark the table")
    current = f"{before}{START}\n{table(read_faults())}\n{END}{after}"
    if current == page:
        return
    if arguments.check:
        sys.exit(f"The table in {PAGE} is out of date. Run ci/fault_table.py")
    PAGE.write_text(current)


if __name__ == "__main__":
    main()
