"""Watching the host's memory harms no program, and what ends it gives status 3."""

import unittest
from pathlib import Path

from checking import ON_GPU, CheckTest
from marks import scenarios

PROGRAM = "harm_scenarios"
# CUDA's driver has descriptors, threads and locks of its own.
NEED_THE_HOST_DEVICE = {
    "descriptors_are_closed_and_given_again",
    "main_thread_exits_first",
    "handler_ends_the_process",
}
LIMIT = Path("/proc/sys/vm/max_map_count")
CAN_RUN_OUT = not ON_GPU and LIMIT.exists() and int(LIMIT.read_text()) <= 1 << 21


class Harm(CheckTest):
    def test_faults_are_found_all_the_same(self):
        self.for_each(
            lambda name, expected: self.judge(expected, [PROGRAM, name]),
            scenarios("host_memory.c", ON_GPU),
        )

    def test_correct_programs_are_unharmed(self):
        def judge(name, _):
            result = self.leaves_unchanged(PROGRAM, name, "repaired")
            self.assertEqual(result["findings"], [], result["text"])

        for file in ("unharmed_signals.c", "unharmed_calls.c"):
            names = scenarios(file, ON_GPU).keys() - (NEED_THE_HOST_DEVICE if ON_GPU else set())
            self.for_each(judge, dict.fromkeys(sorted(names)))

    def is_declined(self, name, words):
        plain = self.run_plainly(PROGRAM, name, "repaired")
        result = self.check(PROGRAM, name, "repaired")
        self.assertEqual(plain.returncode, 0, plain.stderr)
        self.assertEqual((result["status"], result["output"]), (3, plain.stdout), result["text"])
        self.assertEqual(result["findings"], [], result["text"])
        (limit,) = result["limits"]
        self.assertIn(words, limit)

    @unittest.skipIf(ON_GPU, "a forked child can't use its parent's GPU")
    def test_a_forked_worker(self):
        self.is_declined("forked_worker_offloads", "forked")

    def test_io_uring(self):
        self.is_declined("ring_is_entered", "io_uring")

    def test_very_many_small_arrays(self):
        self.is_declined("array_is_one_of_very_many_small_ones", "small allocations")

    @unittest.skipUnless(CAN_RUN_OUT, "vm.max_map_count is out of reach")
    def test_few_pieces_of_the_address_space(self):
        self.is_declined("address_space_has_few_pieces_left", "vm.max_map_count")
