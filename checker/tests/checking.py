import json
import os
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(os.environ["SHAKEDOWN_ROOT"])
HERE = Path(__file__).parent


class CheckTest(unittest.TestCase):
    def setUp(self):
        scratch = TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def shakedown(self, *arguments):
        return self.run_plainly(ROOT / "bin/shakedown", *arguments)

    def run_plainly(self, *command):
        return subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, "SHAKEDOWN_SHAKE": "0"},
            capture_output=True,
            text=True,
        )

    def check(self, *command, options=()):
        """The JSON document, with what was printed added."""
        done = self.shakedown("check", "--json", "out.json", *options, "--", *command)
        result = json.loads((self.folder / "out.json").read_text())
        self.assertEqual(done.returncode, result["status"], done.stderr)
        return {**result, "text": done.stderr, "output": done.stdout}


def lines_in(call, file):
    return [frame["line"] for frame in call["stack"] if frame["file"].endswith(file)]
