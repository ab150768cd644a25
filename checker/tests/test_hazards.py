"""Each hazard of the suite gets the finding that its comments mark, and its repair gets none."""

import re

from checking import HERE, ON_GPU, ROOT, CheckTest, certain_lines, lines_in
from marks import hazards

HAZARDS = hazards()

# The host back end's streams and libraries are not CUDA's, so the checker doesn't see them.
# Nor does it see inside that back end's regions.
NEEDS_CUDA = re.compile(r"harness/(streams|handles|transforms)\.h|case_layer_stream")


def source_of(expected):
    return (HERE / expected.file).read_text()


def is_marked(finding, expected):
    later = lines_in(finding["call"], expected.file)
    if not expected.earlier_line:
        return expected.line in later
    earlier = lines_in(finding["earlier"], expected.file)
    if expected.line in later and expected.earlier_line in earlier:
        return True
    # Either of two unordered tasks may run first.
    swapped = expected.line in earlier and expected.earlier_line in later
    return swapped and expected.kind == "tasks-unordered"


class Hazards(CheckTest):
    def run_hazard(self, name, form, *options):
        launcher = ["launch", "2"] if "MPI_COMM_WORLD" in source_of(HAZARDS[name]) else []
        program = ROOT / f"libexec/cases/hazards.{name}"
        return self.check(
            "env",
            "SHAKEDOWN_REPEAT=2",
            *launcher,
            program,
            form,
            options=options,
            record_as=None if options else f"hazards.{name}.{form}",
        )

    def judge_hazard(self, name, expected):
        result = self.run_hazard(name, "repaired")
        self.assertEqual(result["status"], 0, result["text"])

        result = self.run_hazard(name, "faulty")
        skipped = re.search("VERDICT: skipped: (.*)", result["output"])
        if skipped:
            self.skipTest(skipped[1])
        right = [
            finding
            for finding in result["findings"]
            if finding["certain"]
            and finding["kind"] == expected.kind
            and is_marked(finding, expected)
        ]
        self.assertTrue(right, result["text"])

        thorough = self.run_hazard(name, "faulty", "--thorough")
        self.assertEqual(certain_lines(thorough), certain_lines(result), thorough["text"])

    def test_each_is_named_and_its_repair_passes(self):
        here = {
            name: expected
            for name, expected in HAZARDS.items()
            if ON_GPU
            or not (expected.kind == "kernel-race" or NEEDS_CUDA.search(source_of(expected)))
        }
        self.assertTrue(here)
        self.for_each(self.judge_hazard, here)
