import json
import subprocess
import sys
import unittest
from dataclasses import astuple
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy
from benchmark import programs
from benchmark.fit import fit_costs
from benchmark.measure import median_solve
from benchmark.model import Costs, on_one_gpu, on_own_gpus
from benchmark.peer import DenseStep


def benchmark(*arguments):
    command = [sys.executable, programs.ROOT / "bin/pwmini-benchmark", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def one_rank_run(size, transport="device"):
    timers = dict.fromkeys(["wave_fft", "projectors", "subspace", "density"], 2.5 * size)
    traffic = {"transposed": 40e9 * size**2, "summed": 4e9, "broadcast": 1e9, "calls": 100 * size}
    return {
        "timers": {**timers, "setup": size, "dense_solver": size, "mpi": 0, "total": 13 * size},
        "traffic": traffic,
        "platform": {"transport": transport},
    }


def shared_run(alone, costs, ranks):
    time = on_one_gpu(alone, costs, ranks)
    dense = alone["timers"]["dense_solver"]
    timers = {
        "setup": alone["timers"]["setup"] + time.start,
        "dense_solver": dense / ranks,
        "mpi": time.calls + time.transfer + dense - dense / ranks,
        "total": time.total,
    }
    return {"platform": {"ranks": ranks}, "timers": timers}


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
        self.assertEqual(
            [run["platform"]["ranks"] for run in document["cases"][0]["shared"]], [2, 4]
        )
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

    def test_neither_a_slow_solve_nor_a_lucky_one_is_reported(self):
        lucky, typical, slow = (one_rank_run(size) for size in (0.9, 1, 1.5))
        for runs in permutations([lucky, typical, slow]):
            with patch.object(programs, "solve", side_effect=runs):
                self.assertIs(median_solve("si8", 1, self.folder), typical)

    def test_the_model_by_hand(self):
        costs = Costs(start=0.5, call=0.01, byte=1e-10, turn=0.02)
        alone = one_rank_run(1)
        self.assertEqual(on_own_gpus(alone, costs, 1, 5e9).total, 13)
        # Each of four ranks sends 15 GB.
        self.assertAlmostEqual(on_own_gpus(alone, costs, 4, 5e9).total, 3 + 2.5 + 0.5 + 1 + 3)
        self.assertAlmostEqual(on_own_gpus(alone, costs, 4, 1e12).transfer, 1.5)
        self.assertAlmostEqual(on_one_gpu(alone, costs, 4).total, 13 + 4 * (0.5 + 1 + 1.5 + 2))
        self.assertAlmostEqual(on_one_gpu(one_rank_run(1, "staged"), costs, 4).transfer, 1.5)

    def test_the_fit_recovers_known_costs(self):
        costs = Costs(start=0.5, call=0.01, byte=1e-10, turn=0.02)
        pairs = [
            (alone, shared_run(alone, costs, ranks))
            for alone in (one_rank_run(1), one_rank_run(3))
            for ranks in (2, 4)
        ]
        numpy.testing.assert_allclose(astuple(fit_costs(pairs)), astuple(costs), rtol=1e-9)

    def test_the_fit_has_no_negative_cost(self):
        alone = one_rank_run(1)
        gains = Costs(start=-0.1, call=0, byte=0, turn=-0.001)
        pairs = [(alone, shared_run(alone, gains, ranks)) for ranks in (2, 4)]
        self.assertEqual(fit_costs(pairs), Costs(0, 0, 0, 0))
