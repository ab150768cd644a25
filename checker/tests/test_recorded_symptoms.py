"""Crashes, core dumps and NaN, as a GPU recorded them, lead to their source lines with no GPU."""

import json
import random
from unittest import mock

from recordings import RecordedTest
from shakedown.check import core_dump, disassembly, elf, kernel_code, launch, report
from shakedown.runs import post_mortem
from symptoms import marked, place

ARCHIVE = "symptoms.tar.xz"


class Logs(RecordedTest):
    def findings(self, run):
        outcome, _, _ = launch.read_logs(self.unpack(ARCHIVE, run), 0, [])
        return json.loads(report.as_json(outcome))["findings"]

    def test_a_crash_has_its_line_and_thread(self):
        kinds = {
            "kernel_strays": "out-of-bounds",
            "kernel_reads_freed_memory": "out-of-bounds",
            "region_crashes": "out-of-bounds",
            "kernel_is_misaligned": "kernel-crash",
        }

        def judge(scenario, kind):
            (finding,) = self.findings(f"{scenario}.faulty")
            self.assertEqual((finding["kind"], finding["certain"]), (kind, True))
            self.assertEqual(place(finding["call"]["inside"]), marked(scenario))
            self.assertRegex(finding["call"]["thread"], r"thread \d+ of")

        self.for_each(judge, kinds)

    def test_a_nan_has_its_line_launch_and_element(self):
        launches = {
            "root_of_a_negative": 1,
            "quotient_fails_late": 1000,
            "root_fails_at_once": 1,
            "root_fails_late": 2 * 5000 - 1,
            "root_fails_late_in_a_graph": 3 * 500 + 2,
        }

        def judge(scenario, number):
            (finding,) = self.findings(f"{scenario}.faulty")
            self.assertEqual((finding["launch"], finding["element"]), (number, 777))
            self.assertEqual(place(finding["earlier"]["inside"]), marked(scenario))

        self.for_each(judge, launches)

    def test_a_nan_that_was_not_computed(self):
        titles = {
            "nan_is_uploaded": "a NaN comes from an upload",
            "nan_is_in_unset_memory": "a NaN comes out of memory that nothing wrote",
        }
        for scenario, title in titles.items():
            self.assertEqual([f["title"] for f in self.findings(f"{scenario}.faulty")], [title])

    def test_integers_are_no_nan(self):
        for scenario in ("integers_look_like_nan", "kernel_stores_integers"):
            self.assertEqual(self.findings(f"{scenario}.repaired"), [])


class Dumps(RecordedTest):
    def explain(self, scenario, has_hung=False):
        found = post_mortem.read(self.unpack(ARCHIVE, f"{scenario}.dump"), has_hung)
        (explanation,) = found.explanations
        first = explanation.sides[0][1].inside[0]
        self.assertEqual(first.place.rpartition("/")[2], marked(scenario))
        return explanation

    def test_crashes(self):
        self.assertIn("where there is no memory", self.explain("kernel_strays_late").title)
        self.assertIn("where there is no memory", self.explain("region_crashes").title)
        self.assertIn("a failed assertion", self.explain("kernel_asserts").title)

    def test_a_hang_groups_the_threads(self):
        hang = self.explain("kernel_waits_for_a_flag", has_hung=True)
        groups = [words.removeprefix("The GPU has ") for words, _ in hang.sides]
        expected = ["1 warp in a loop that waits for memory to change", "31 warps at a barrier"]
        self.assertEqual(groups, expected)

    def test_a_dump_that_was_cut_short_is_left_out(self):
        path = self.unpack(ARCHIVE, "kernel_asserts.dump") / "1.core"
        whole = path.read_bytes()
        headers = elf.HEADER.unpack_from(whole)[0]
        for length in (0, *random.Random(1).sample(range(headers), 20)):
            path.write_bytes(whole[:length])
            self.assertIsNone(core_dump.read(path), length)


class LargeModules(RecordedTest):
    def test_one_function_reads_as_in_its_whole_module(self):
        module = next(self.unpack(ARCHIVE, "root_fails_late.faulty").glob("*.cubin"))
        whole = kernel_code.parse(disassembly.Disassembler().listing(module))
        name = max(whole, key=lambda each: len(whole[each].instructions))
        with mock.patch.object(disassembly, "LARGE_MODULE", 0):
            alone = kernel_code.Modules(disassembly.Disassembler()).function(module, name)
        self.assertEqual(
            [(each.offset, each.opcode, each.lines) for each in alone.instructions.values()],
            [(each.offset, each.opcode, each.lines) for each in whole[name].instructions.values()],
        )
