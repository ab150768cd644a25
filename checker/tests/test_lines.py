"""Findings inside kernels, as an H200 logged them, lead to their source lines with no GPU."""

import json
from unittest import mock

from checking import HERE
from marks import scenarios
from recordings import RecordedTest
from shakedown.check import launch, report, suppressions
from shakedown.node import sanitizer_api
from shakedown.runs import checking
from test_inside import assert_is_named


class Lines(RecordedTest):
    def read(self, name, silenced=()):
        folder = self.unpack("inside.tar.xz", f"{name}.faulty")
        outcome, _, stacks = launch.read_logs(folder, 0, list(silenced))
        return outcome, stacks

    def test_each_scenario_gets_its_marked_lines(self):
        def judge(name, expected):
            findings = json.loads(report.as_json(self.read(name)[0]))["findings"]
            assert_is_named(self, name, expected, findings)

        self.for_each(judge, {**scenarios("inside.c", True), **scenarios("inside.cu", True)})

    def test_the_report_names_threads_and_the_variable(self):
        text = report.as_text(self.read("reduction_is_missing")[0], False)
        self.assertRegex(text, r"thread \d+ of team \d+ writes it\n.*inside\.c:\d+ in reduction_is")
        self.assertIn("The buffer is sum, 8 bytes", text)

    def test_an_inlined_function_has_its_callers_line_too(self):
        (finding,) = self.read("overrun_is_in_an_inlined_function")[0].findings
        source = (HERE / "inside.cu").read_text().splitlines()
        self.assertIn("element_after(x, own())", source[finding.call.inside[1].line - 1])

    def test_a_line_inside_can_be_suppressed_and_is_stored(self):
        line = scenarios("inside.cu", True)["barrier_is_missing"].line
        silenced = suppressions.Suppression("kernel-race", f"inside.cu:{line}", "test")
        self.assertEqual(self.read("barrier_is_missing", [silenced])[0].suppressed, 1)
        (stored,) = checking._stored(*self.read("barrier_is_missing"), False)["findings"]
        self.assertEqual(stored["sides"][1]["stack"][0]["line"], line)

    def test_without_nvdisasm_it_gives_offsets_and_doubts_an_unset_load(self):
        with mock.patch.object(sanitizer_api, "disassembler", return_value=None):
            text = report.as_text(self.read("barrier_is_missing")[0], False)
            (unset,) = self.read("halo_is_not_loaded")[0].findings
        self.assertRegex(text, r"FINDING.*\n.*\n.*\+0x[0-9a-f]+ in reverse")
        self.assertIn("-lineinfo", text)
        self.assertFalse(unset.certain)
