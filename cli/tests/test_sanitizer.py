import unittest

from shakedown.base.errors import CannotRun
from shakedown.node import sanitizer

BANNER = "========= COMPUTE-SANITIZER\n"
CLEAN = "========= ERROR SUMMARY: 0 errors\n"


class Findings(unittest.TestCase):
    def test_clean(self):
        self.assertEqual(sanitizer.finding(BANNER + CLEAN), "")
        racecheck = "========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)\n"
        self.assertEqual(sanitizer.finding(BANNER + racecheck), "")

    def test_first_complaint(self):
        output = "========= Invalid __global__ write\n========= ERROR SUMMARY: 10 errors\n"
        self.assertEqual(sanitizer.finding(BANNER + output), "Invalid __global__ write")

    def test_not_looking_is_never_clean(self):
        for output in (
            "========= Error: CUDA initialized before the Sanitizer.\n" + CLEAN,
            "========= Error: Target application terminated before first instrumented API call\n",
            "",
        ):
            with self.subTest(output), self.assertRaises(CannotRun):
                sanitizer.finding(BANNER + output)
