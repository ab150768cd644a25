"""Collects the lines of one C program."""

from __future__ import annotations

# Several programs share a translation unit by renaming these.
FILE_SCOPE_NAMES = ("main", "wrong", "expect", "sum", "scramble", "holder", "vector")

EXPECT = """\
static _Atomic int wrong;
static void expect(const char *what, double got, double want) {
    if (got != want) {
        fprintf(stderr, "%s is %.17g, and should be %.17g\\n", what, got, want);
        wrong = 1;
    }
}"""

SUM = """\
static double sum(const double *values, int start, int end) {
    double total = 0;
    for (int i = start; i < end; i++)
        total += values[i];
    return total;
}"""


class Source:
    def __init__(self) -> None:
        self.headers = {"stdio.h"}
        self.definitions = [EXPECT]
        self.body: list[str] = []
        self.depth = 1
        self.marked: list[int] = []  # rows of the body

    def define(self, definition: str) -> None:
        if definition not in self.definitions:
            self.definitions.append(definition)

    def add(self, *lines: str) -> None:
        for line in lines:
            self.depth -= line == "}"
            self.body.append(line if line.startswith("#") else "    " * self.depth + line)
            self.depth += line.endswith("{")

    def mark_last_line(self) -> None:
        self.marked.append(len(self.body) - 1)

    def pragma(self, *words: str) -> None:
        self.add(" ".join(["#pragma omp", *filter(None, words)]))

    def expect_sum(self, array: str, start: int, end: int, want: int | str) -> None:
        self.define(SUM)
        self.add(f'expect("the sum of {array}", sum({array}, {start}, {end}), {want});')

    def head(self) -> list[str]:
        includes = [f"#include <{header}>" for header in sorted(self.headers)]
        definitions = [line for text in self.definitions for line in text.splitlines()]
        return [*includes, *definitions, "int main(void) {"]

    def text(self) -> str:
        return "\n".join([*self.head(), *self.body, "    return wrong;", "}", ""])
