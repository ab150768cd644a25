"""Programs with other allocators than the C library's."""

import ctypes.util

from checking import CheckTest
from marks import scenarios

FAULTS = scenarios("host_memory.c", False)


class Allocators(CheckTest):
    def finds_faults_with(self, library, *settings):
        file = ctypes.util.find_library(library)
        if file is None:
            self.skipTest(f"this needs lib{library}")
        # As if it were linked: after the checker, and only in the program.
        preload = ("sh", "-c", f'LD_PRELOAD=$LD_PRELOAD:{file} exec "$@"', "sh")
        for name in ("array_comes_from_operator_new", "structure_also_has_a_lock_and_a_time"):
            self.judge(FAULTS[name], ["env", *settings, *preload, "harm_scenarios", name])

    def test_jemalloc(self):
        self.finds_faults_with("jemalloc")

    def test_address_sanitizer(self):
        self.finds_faults_with("asan", "LSAN_OPTIONS=detect_leaks=0")

    def test_one_that_is_linked_into_the_program(self):
        result = self.check("own_allocator", "array_comes_from_operator_new", "faulty")
        self.assertEqual((result["status"], result["findings"]), (3, []), result["text"])
        (limit,) = result["limits"]
        self.assertIn("allocator of its own", limit)
