import os
import re
import unittest
from unittest import mock

from shakedown.hunting.triage_advice import Evidence, Step, advice
from shakedown.reports.tally import Count
from shakedown.runs import builds
from support import HUNTED, ROOT, TWO_CARDS, CommandTest


class Triage(CommandTest):
    def test_starts_with_the_checker(self):
        output = self.shakedown(1, "triage", "--", HUNTED, "racy")
        self.assertRegex(output, r"was found: nowait-unfinished at\s+\S*hunted.c:13\s+and\s")
        self.assertNotIn("shaken", output)

    def test_shakes_any_program(self):
        output = self.shakedown(1, "triage", "-n", 4, "--all-steps", "--", HUNTED, "unset")
        self.assertEqual(
            re.findall(r"^  (\S.*?) +(\d) of 4 failed", output, re.MULTILINE),
            [("not shaken", "0"), ("shaken", "4"), ("helper threads off", "4")],
        )
        self.assertNotIn("Left out", output)

    def test_measures_nothing_twice(self):
        self.pretend_gpus("")
        self.script("counts", 'echo "$LIBOMP_USE_HIDDEN_HELPER_TASK" >>log; false')
        self.shakedown(1, "triage", "-n", 2, "--", "counts", LIBOMP_USE_HIDDEN_HELPER_TASK="0")
        self.assertEqual(self.read("log"), "0\n" * 4)  # the first run, the checker's, and one step

    def test_points_at_a_missing_wait(self):
        others = ("--all-steps", "--host-dir", ROOT, "--unoptimised-dir", ROOT)
        output = self.shakedown(1, "triage", "-n", 4, *others, "gemm_result_read_early.faulty")
        self.assertRegex(output, r"\n  shaken +4 of 4 failed")
        self.assertRegex(output, r"launches serialised +0 of 4 failed")
        self.assertIn("- A missing wait.", output)
        self.assertRegex(output, r"seen at suites/hazards/gemm_result_read_early\.c:\d+")

    def test_a_command_with_several_ranks(self):
        self.pretend_gpus(TWO_CARDS)
        self.script("mpiexec", '[ "$2" = 1 ]')
        self.script("compute-sanitizer", "echo '=== Error: CUDA initialized before the Sanitizer'")
        output = self.shakedown(1, "triage", "-n", 5, "--", "mpiexec", "-n", 4, "program")
        self.assertNotIn("unoptimised", output)
        self.assertEqual(output.count("compute-sanitizer checked nothing"), 1)
        self.assertIn("It takes several ranks.", output)

    def test_rebuilds_another_project_unoptimised(self):
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.22)\nproject(P NONE)\nenable_testing()\n"
            'add_test(NAME t COMMAND test "${CMAKE_BUILD_TYPE} ${KEPT}" = "Debug yes")\n'
        )
        configure = ("cmake", "-B", "b", "-DCMAKE_BUILD_TYPE=Release", "-DKEPT=yes")
        self.shakedown(0, "hunt", "-n", 1, "-o", "r", "--", *configure)
        output = self.shakedown(1, "triage", "-n", 4, "--test-dir", "b", "t")
        self.assertIn("It takes optimisation", output)

    def test_the_name_must_fit_one_test(self):
        self.assertIn("could be", self.shakedown(2, "triage", "data_race"))
        self.assertIn("no test named", self.shakedown(2, "triage", "absent"))


def advised(usual, saw_nan=False, runs=20, **different):
    counts = {step: Count(runs, different.get(step.name, usual)) for step in Step}
    return " ".join(advice(Evidence(counts, Step.SHAKEN, saw_nan=saw_nan)))


class Advice(unittest.TestCase):
    def test_patterns(self):
        self.assertIn("never failed", advised(0))
        self.assertIn("timing is an unlikely cause", advised(20))
        self.assertIn("`target nowait` region", advised(20, NO_HELPERS=0))
        self.assertIn("fills with NaN", advised(20, saw_nan=True, UNSHAKEN=0))
        self.assertIn("It needs the GPU", advised(20, HOST=0))

    def test_chance_is_no_cure(self):
        self.assertNotIn("missing wait", advised(2, SERIALISED=0))

    def test_asks_for_more_runs(self):
        for words in (advised(2, runs=2, SERIALISED=0), advised(2, runs=2)):
            self.assertIn("Try -n 10.", words)
            self.assertNotIn("unlikely", words)
        self.assertIn("chance: launches serialised. Try -n 100.", advised(2, SERIALISED=0))
        self.assertNotIn("unlikely", advised(20, SERIALISED=8))


class Variants(CommandTest):
    def test_a_build_keeps_other_triages_out(self):
        self.script("cmake", 'flock --nonblock "$2/.lock" true; echo $? >"$2/refused"')
        with mock.patch.dict(os.environ, PATH=self.environment["PATH"]):
            builds.make(self.folder)
        self.assertEqual(self.read("refused"), "1\n")
