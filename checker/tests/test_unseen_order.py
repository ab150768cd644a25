"""Order that only the machine code shows makes a race possible, and nothing else does."""

import os
import shutil
import unittest

from checking import ROOT, CheckTest
from marks import scenarios


class UnseenOrder(CheckTest):
    def judge_all(self, *programs, file="unseen_order.c", options=()):
        def judge(_, command):
            result = self.check(*command, "faulty", options=options)
            certain = [finding["certain"] for finding in result["findings"]]
            self.assertTrue(certain, result["text"])
            self.assertEqual(any(certain), command[1].startswith("plain_"), result["text"])
            self.assertEqual(result["limits"], [], result["text"])

        names = scenarios(file, False)
        self.for_each(judge, {f"{one} {name}": (one, name) for one in programs for name in names})

    def without_a_device(self):
        """GCC has none here, so the mock gets host memory."""
        (self.folder / "known").write_text("host-pointer *\n")
        return ("--suppress", "known")

    def test_with_clang(self):
        self.judge_all("unseen_order_O0", "unseen_order_O2")

    @unittest.skipUnless((ROOT / "libexec/gnu_unseen_order_O0").exists(), "GCC was not found")
    def test_with_gcc(self):
        programs = ("gnu_unseen_order_O0", "gnu_unseen_order_O2")
        self.judge_all(*programs, options=self.without_a_device())

    @unittest.skipUnless((ROOT / "libexec/cxx_unseen_order").exists(), "g++ was not found")
    def test_with_cxx(self):
        self.judge_all("cxx_unseen_order", file="unseen_order.cc", options=self.without_a_device())

    def test_a_stripped_program(self):
        program = ROOT / "libexec/unseen_order_O2"
        self.assertEqual(self.run_plainly("strip", program, "-o", "stripped").returncode, 0)
        command = ("env", f"LD_LIBRARY_PATH={ROOT}/libexec/checked", "./stripped")
        for name, status in (("acquiring_load", 0), ("plain_thread_after_reading_input", 1)):
            result = self.check(*command, name, "faulty")
            self.assertEqual(result["status"], status, result["text"])

    def test_code_that_cannot_be_read_gives_status_3(self):
        (self.folder / "objdump").symlink_to(shutil.which("false"))
        done = self.run_plainly(
            *("env", f"PATH={self.folder}:{os.environ['PATH']}", "shakedown", "check", "--"),
            *("unseen_order_O2", "plain_thread_after_reading_input", "faulty"),
        )
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertIn("binutils' objdump", done.stderr)
