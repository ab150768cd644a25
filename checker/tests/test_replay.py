"""The engine on logs that `shakedown check --events` recorded on an H100."""

from checking import HERE, CheckTest

CONFLICTS = {
    "fft_result_read_early": "the host writes what a stream writes",
    "streams_unordered": "another stream reads what a stream writes",
    "plan_on_two_streams": "another stream writes what a stream writes",
}


class Replay(CheckTest):
    def conflicts(self, text):
        (self.folder / "log").write_text(text)
        done = self.run_plainly("replay", "log")
        self.assertEqual(done.returncode, 0, done.stderr)
        return {line.partition(": ")[2] for line in done.stdout.splitlines()}

    def test_hazards(self):
        for name, conflict in CONFLICTS.items():
            with self.subTest(name):
                faulty = (HERE / f"{name}.faulty.events").read_text()
                self.assertIn(conflict, self.conflicts(faulty))
                self.assertFalse(self.conflicts((HERE / f"{name}.repaired.events").read_text()))

    def test_pwmini_needs_the_waits_of_each_stream(self):
        lines = (HERE / "pwmini.events").read_text().splitlines(keepends=True)
        self.assertFalse(self.conflicts("".join(lines)))
        for stream in range(3):
            kept = [line for line in lines if not line.startswith(f"wait-stream {stream} ")]
            self.assertTrue(self.conflicts("".join(kept)), stream)

    def test_a_torn_line_is_refused(self):
        (self.folder / "log").write_text("shakedown events, format 1\naccess 0 1")
        self.assertIn("log:2: this is no event", self.run_plainly("replay", "log").stderr)
