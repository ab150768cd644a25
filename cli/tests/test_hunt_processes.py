"""What becomes of a run when it, or the hunt, is ended or suspended."""

import os
import signal
import time
from pathlib import Path

from shakedown.base.process_tree import descendants
from support import CommandTest

# It leaves the run's session, loses its parent, and holds the output open.
DAEMON = "(setsid sh -c 'echo $$ >pid; exec sleep 200' &)\nuntil [ -s pid ]; do sleep 0.01; done"


class Processes(CommandTest):
    def setUp(self):
        super().setUp()
        self.pretend_gpus("")

    def has_started(self):
        return (self.folder / "pid").exists() and self.read("pid")

    def is_running(self):
        return Path("/proc", self.read("pid").strip()).exists()

    def test_nothing_outlives_a_run(self):
        self.script("leaves", DAEMON)
        self.hunt(0, "-n", 1, "--", "leaves")
        self.assertFalse(self.is_running())

    def test_nothing_outlives_a_killed_hunt(self):
        self.script("stays", f"{DAEMON}\nsleep 200")
        self.write("CTestTestfile.cmake", "add_test(t stays)")
        with self.start("hunt", "-n", 1, "-o", "r") as hunter:
            self.wait_until(self.has_started)
            hunter.kill()
        self.wait_until(lambda: not self.is_running())

    def test_a_suspended_run_is_no_hang(self):
        self.script("waits", "echo $$ >pid; until [ -f continued ]; do sleep 0.05; done; sleep 0.1")
        self.write("CTestTestfile.cmake", "add_test(t waits)")
        for folder, target in {"bare": ("--", "waits"), "ctest": ()}.items():
            with self.start("hunt", "-n", 1, "-o", folder, "--timeout", "2s", *target) as hunter:
                self.wait_until(self.has_started)
                self.suspend([hunter.pid, *descendants(hunter.pid)], seconds=2.2)
                output = hunter.communicate()[0]
            self.assertEqual([run["verdict"] for run in self.stored(folder)], ["pass"], output)
            (self.folder / "pid").unlink()
            (self.folder / "continued").unlink()

    def suspend(self, job, seconds):
        self.signal_all(job, signal.SIGSTOP)
        time.sleep(seconds)
        self.write("continued", "")
        self.signal_all(job, signal.SIGCONT)

    def signal_all(self, job, number):
        for pid in job:
            try:
                os.kill(pid, number)
            except ProcessLookupError:  # a short sleep has ended
                continue
