"""Faults inside one kernel get their lines there, and kernels that keep order get no finding."""

import subprocess
import unittest

from checking import ROOT, CheckTest, verdicts
from marks import scenarios

SKIPPED_BARRIER = "half_a_block_skips_a_barrier"
# Its flag is volatile, which shared memory doesn't show.
POLLED_FLAG = "warps_poll_a_flag_in_shared_memory"

# Words of the repair that fits each race.
REPAIRS = {
    "reduction_is_missing": "Add a `reduction`",
    "atomic_is_missing": "Put `#pragma omp atomic`",
    "private_is_missing": "make it `private`",
    "stencil_works_in_place": "second array",
    "loop_has_nowait": "`#pragma omp barrier`",
    "barrier_is_missing": "Put __syncthreads()",
    "lanes_are_taken_to_move_in_step": "Put __syncwarp()",
    "barrier_orders_no_other_block": "second array",
    "atomic_has_the_scope_of_a_block": "atomicAdd_block",
    "lock_has_no_fence": "__threadfence()",
}

needs_nvcc = unittest.skipUnless((ROOT / "libexec/cuda_static").exists(), "this needs nvcc")


def assert_is_named(test, name, expected, findings):
    """The innermost lines are the marked ones, and the launch's own stack stays."""
    (finding,) = [each for each in findings if each["kind"] == expected.kind]
    test.assertEqual(finding["certain"], "possible" not in expected.verdict)
    test.assertEqual(finding["call"]["inside"][0]["line"], expected.line)
    if expected.earlier_line:
        test.assertEqual(finding["earlier"]["inside"][0]["line"], expected.earlier_line)
    test.assertIn(REPAIRS.get(name, ""), finding["repair"])
    test.assertTrue(finding["call"]["stack"])
    others = [each["kind"] for each in findings if each is not finding]
    test.assertEqual(others, ["kernel-race"] if name == SKIPPED_BARRIER else [])


class Inside(CheckTest):
    @classmethod
    def setUpClass(cls):
        doctor = subprocess.run(["shakedown", "doctor"], capture_output=True, text=True).stdout
        if "older than 13.5" in doctor or "nvdisasm is missing" in doctor:
            raise unittest.SkipTest("this needs version 13.5 of the Sanitizer API, and nvdisasm")

    def judge_all(self, program, file, prefix=""):
        def judge_one(name, expected):
            result = self.check(program, name, "faulty", record_as=f"{prefix}{name}.faulty")
            try:
                assert_is_named(self, name, expected, result["findings"])
            except (AssertionError, ValueError, IndexError) as error:
                raise AssertionError(result["text"]) from error
            result = self.check(program, name, "repaired", record_as=f"{prefix}{name}.repaired")
            self.assertEqual((result["status"], verdicts(result)), (0, []), result["text"])

        self.for_each(judge_one, scenarios(file, True))

    def test_regions(self):
        self.judge_all("scenarios", "inside.c")

    @unittest.skipUnless((ROOT / "libexec/gnu_scenarios").exists(), "this needs GCC")
    def test_regions_of_gcc(self):
        self.judge_all("gnu_scenarios", "inside.c", prefix="gnu.")

    @needs_nvcc
    def test_kernels(self):
        self.judge_all("cuda_static", "inside.cu")

    @needs_nvcc
    def test_order_of_every_kind_is_seen(self):
        def judge(name, _):
            result = self.leaves_unchanged("cuda_static", name, "repaired")
            expected = {"possible kernel-race"} if name == POLLED_FLAG else set()
            self.assertEqual(set(verdicts(result)), expected, result["text"])

        self.for_each(judge, scenarios("ordered.cu", True))

    @needs_nvcc
    def test_cub_and_thrust_are_not_accused(self):
        self.leaves_unchanged("cuda_static", "arrays_are_sorted_scanned_and_reduced", "repaired")

    @needs_nvcc
    def test_shaking_spoils_a_race_that_hides(self):
        command = ("cuda_static", "late_reader_hides_a_race", "faulty")
        self.assertEqual(self.run_plainly(*command).stdout, "0 wrong\n")
        shaken = self.check(*command, options=["--shake"])
        self.assertNotEqual(shaken["output"], "0 wrong\n", shaken["text"])
        shaken = self.check(*command[:2], "repaired", options=["--shake"])
        self.assertEqual((shaken["status"], shaken["output"]), (0, "0 wrong\n"), shaken["text"])
