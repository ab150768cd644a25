import json
import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy
from benchmark import programs
from benchmark.model import LATENCY, NETWORK_RATE, predict
from benchmark.peer import DenseStep


def benchmark(*arguments):
    command = [sys.executable, programs.ROOT / "bin/pwmini-benchmark", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


class BenchmarkTest(unittest.TestCase):
    def setUp(self):
        scratch = TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def test_a_run_leaves_tables_a_plot_and_its_figures(self):
        done = benchmark("si8", "--split", "si8", "-o", self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual((self.folder / "benchmark.md").read_text(), done.stdout)
        self.assertIn("A model, not a measurement", done.stdout)
        self.assertEqual((self.folder / "roofline.png").read_bytes()[1:4], b"PNG")

        document = json.loads((self.folder / "benchmark.json").read_text())
        self.assertEqual(document["format_version"], 1)
        # The model rests on this: ranks share the transposes, and each has all of the rest.
        alone = document["split"]["alone"]["traffic"]
        shared = document["split"]["shared"]["traffic"]
        self.assertAlmostEqual(shared["transposed"] / alone["transposed"], 1 / 4, delta=0.01)
        self.assertEqual(shared["summed"], alone["summed"])
        self.assertEqual(shared["broadcast"], alone["broadcast"])

    def test_the_peer_notices_a_wrong_coefficient(self):
        programs.time_kernels("c2", self.folder)
        self.assertLess(DenseStep(self.folder, on_gpu=False).difference(), 1e-13)
        result = numpy.fromfile(self.folder / "result")
        result[-1] += 1e-9
        result.tofile(self.folder / "result")
        self.assertGreater(DenseStep(self.folder, on_gpu=False).difference(), 1e-10)

    def test_an_unknown_case_is_refused(self):
        done = benchmark("--split", "si9", "-o", self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertIn("si9", done.stderr)

    def test_the_model_by_hand(self):
        timers = dict.fromkeys(["wave_fft", "projectors", "subspace", "density", "energy"], 2)
        traffic = {"transposed": 40e9, "summed": 4e9, "broadcast": 1e9, "calls": 100}
        solved = {"timers": {**timers, "total": 13}, "traffic": traffic}
        self.assertEqual(predict(solved, 10e9, 1).total, 13)
        time = predict(solved, 10e9, 4)
        self.assertEqual((time.unsplit, time.split, time.staging), (3, 2.5, 3))
        self.assertAlmostEqual(time.network, 14.5e9 / NETWORK_RATE + 300 * LATENCY)
