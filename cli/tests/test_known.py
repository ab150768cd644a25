"""A script's findings lead with its own line, and a framework's known ones fail no run."""

import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from shakedown.check import known, launch, logs, report, wording
from shakedown.check.stacks import Call, Frame

TORCH = "/opt/env/lib/python3.12/site-packages/torch"
FILL = "void at::native::vectorized_elementwise_kernel<2, at::native::FillFunctor<long> >(int)"
CAPTURE = [(f"{TORCH}/cuda/graphs.py", 120, "capture_begin"), ("/home/me/train.py", 47, "main")]
REPLAY = [(f"{TORCH}/cuda/graphs.py", 140, "replay"), ("/home/me/train.py", 55, "main")]
OWN_FILL = [(f"{TORCH}/_tensor.py", 9, "fill_"), ("/home/me/train.py", 50, "main")]


def outcome_of_race(earlier, later):
    lines = ["rank\t0", "total\tlaunches\t2"]
    for site, frames in enumerate((earlier, later), 1):
        lines.append(f"site\t{site}\tcudaLaunchKernel\t{FILL}")
        lines += [f'script\t{site}\t  File "{f}", line {n} in {name}' for f, n, name in frames]
    lines += ["earlier\tk\t1\twrites\t", "later\tk\t2\twrites\t"]
    lines += ["finding\tk\tstreams-unordered\t1\t0\t0", "finished", ""]
    with tempfile.TemporaryDirectory() as name:
        Path(name, "node.1.log").write_text("\n".join(lines))
        Path(name, logs.WHOLE).touch()
        outcome = launch.read_logs(Path(name), 0, [])[0]
    return outcome, report.as_text(outcome, several_ranks=False)


class Known(unittest.TestCase):
    def test_the_generators_state_is_listed_and_passes(self):
        outcome, text = outcome_of_race(CAPTURE, REPLAY)
        self.assertEqual((outcome.status, len(outcome.known)), (0, 1))
        self.assertIn("PyTorch's own doing", text)

    def test_the_users_race_with_a_replay_still_fails(self):
        outcome, text = outcome_of_race(OWN_FILL, REPLAY)
        self.assertEqual((outcome.status, outcome.known), (1, []))
        self.assertRegex(text, r"through PyTorch\n +/home/me/train.py:50 in main\n")
        self.assertIn("wait_stream", text)
        self.assertNotIn("Both sides", text)

    def test_it_says_where_no_line_is_the_users(self):
        _, text = outcome_of_race(OWN_FILL[:1], REPLAY[:1])
        self.assertIn("Both sides are PyTorch's own code.", text)

    def test_only_the_idle_lanes_of_kokkos_pass(self):
        def status(kernel, *frames):
            outcome, _ = outcome_of_race(OWN_FILL, REPLAY)
            call, earlier = (Call("", (), kernel, (Frame("f", *each),)) for each in frames)
            title = wording.title("kernel-race:lanes", "", 1)
            race = replace(outcome.findings[0], kind="kernel-race", title=title)
            outcome.findings = [replace(race, call=call, earlier=earlier, in_shared_memory=True)]
            known.set_aside(outcome)
            return outcome.status

        of_range = "Kokkos::Impl::ParallelReduce<Sum, Kokkos::RangePolicy<>>"
        of_team = "Kokkos::Impl::ParallelReduce<Sum, Kokkos::TeamPolicy<>>"
        header, own, bare = ("/k/Kokkos_Cuda_ReduceScan.hpp", 324), ("sum.cpp", 9), ("f+0x10", None)
        self.assertEqual([status(of_team, header, header), status(of_range, bare, bare)], [0, 0])
        self.assertEqual([status(of_team, header, own), status(of_team, bare, bare)], [1, 1])
