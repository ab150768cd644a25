"""Every analysis, with no GPU, on events that the other tests recorded on an H100 or H200."""

import tarfile

from checking import HERE, CheckTest
from marks import expectation, scenarios
from test_correct_programs import expected_kinds
from test_hazards import HAZARDS

SCENARIO_FILES = (
    *("ordering.c", "misuse.c", "copies.c", "host_code.c", "mpi_requests.c", "mpi_host.c"),
    *("tasks.c", "teams.c", "threads.c", "constructs.c", "moved.c", "late_maps.c"),
    *("late_steps.c", "wide_reads.c", "inside.c"),
    *("kernels.cu", "graphs.cu", "libraries.cu"),
)
PROGRAM_FILES = {"fortran": "fortran.f90", "torch": "with_torch.py", "cupy": "with_cupy.py"}


class Replay(CheckTest):
    @classmethod
    def setUpClass(cls):
        cls.runs = {}  # each has a log for each rank
        with tarfile.open(HERE / "recorded.tar.xz") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                run = member.name.removeprefix("./").rpartition(".")[0]
                cls.runs.setdefault(run, []).append(archive.extractfile(member).read().decode())

    def replay(self, text):
        (self.folder / "log").write_text(text)
        return self.run_plainly("replay", "log")

    def verdicts(self, logs):
        """As in the report, a handled failure is possible, and a devInfo that was read is none."""
        found = set()
        for log in logs:
            done = self.replay(log)
            self.assertEqual(done.returncode, 0, done.stderr)
            rows = [line.split("\t")[:2] for line in done.stdout.splitlines()]
            handled = {call for kind, call in rows if kind.endswith("handled")}
            for kind, call in rows:
                if kind == "failed-call" and call in handled:
                    found.add("possible failed-call")
                elif not kind.endswith("handled") and (
                    kind != "info-unread" or call not in handled
                ):
                    found.add(kind.partition(":")[0])
        # Threads of one race may meet with equal values too. test_lines.py sees them merged.
        return found - {"possible kernel-race"} if "kernel-race" in found else found

    def test_scenarios(self):
        expected = {name: expectation(file) for name, file in PROGRAM_FILES.items()}
        for file in SCENARIO_FILES:
            expected.update(scenarios(file, True))
        for name, marks in expected.items():
            with self.subTest(name):
                self.assertEqual(self.verdicts(self.runs[f"{name}.faulty"]), {marks.verdict})
                self.assertEqual(self.verdicts(self.runs[f"{name}.repaired"]), set())

    def test_hazards(self):
        for name, expected in HAZARDS.items():
            with self.subTest(name):
                self.assertIn(expected.kind, self.verdicts(self.runs[f"hazards.{name}.faulty"]))

    def test_correct_programs_have_no_certain_finding(self):
        correct = {name: logs for name, logs in self.runs.items() if name.endswith(".correct")}
        self.assertGreater(len(correct), 130)
        for name, logs in correct.items():
            with self.subTest(name):
                certain = {kind for kind in self.verdicts(logs) if not kind.startswith("possible")}
                self.assertEqual(certain, expected_kinds(name.removesuffix(".correct")))

    def test_a_torn_line_is_refused(self):
        header, first, *_ = self.runs["fortran.faulty"][0].splitlines()
        done = self.replay(f"{header}\n{first[:3]}")
        self.assertEqual(done.returncode, 2)
        self.assertIn("log:2: this is no event", done.stderr)
