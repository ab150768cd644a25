import json
import os
import shutil
import signal
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(os.environ["SHAKEDOWN_ROOT"])
HERE = Path(__file__).parent
ON_GPU = os.environ["SCENARIOS_USE"] == "cuda"

# Where to keep the event logs, from which logs/ is made.
RECORD = os.environ.get("SHAKEDOWN_RECORD_EVENTS")
MOST_AT_ONCE = 8
# Well under CTest's limit, so that a hung program is named.
MOST_SECONDS = 120


class CheckTest(unittest.TestCase):
    def setUp(self):
        scratch = TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def shakedown(self, *arguments):
        return self.run_plainly(ROOT / "bin/shakedown", *arguments)

    def run_plainly(self, *command):
        with subprocess.Popen(
            command,
            cwd=self.folder,
            env={**os.environ, "SHAKEDOWN_SHAKE": "0"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(timeout=MOST_SECONDS)
            except (subprocess.TimeoutExpired, KeyboardInterrupt):
                os.killpg(process.pid, signal.SIGKILL)
                raise
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def check(self, *command, options=(), record_as=None):
        """The JSON document, with what was printed added."""
        with TemporaryDirectory() as name:
            events = ["--events", name] if RECORD and record_as else []
            output = Path(name, "out.json")
            done = self.shakedown("check", "--json", output, *events, *options, "--", *command)
            self.assertTrue(output.exists(), done.stderr)
            result = json.loads(output.read_text())
            for number, log in enumerate(sorted(Path(name).glob("*.events"))):
                shutil.copy(log, Path(RECORD, f"{record_as}.{number}"))
            if any(Path(name).glob("*.cubin")):
                shutil.copytree(name, Path(RECORD, "logs", record_as), dirs_exist_ok=True)
        self.assertEqual(done.returncode, result["status"], done.stderr)
        return {**result, "text": done.stderr, "output": done.stdout}

    def for_each(self, judge, cases):
        """Calls judge(name, value) for the items of a dict, side by side."""
        with ThreadPoolExecutor(min(MOST_AT_ONCE, len(os.sched_getaffinity(0)))) as pool:
            futures = {name: pool.submit(judge, name, value) for name, value in cases.items()}
        for name, future in futures.items():
            with self.subTest(name):
                future.result()

    def judge(self, expected, command, record_as=None):
        """Runs a scenario's two forms, and returns the faulty one's finding."""
        result = self.check(*command, "faulty", record_as=record_as and f"{record_as}.faulty")
        verdict = expected.verdict
        self.assertEqual(verdicts(result), [verdict], result["text"])
        self.assertEqual(result["status"], 0 if "possible" in verdict else 1, result["text"])
        finding = result["findings"][0]
        self.assertIn(expected.line, lines_in(finding["call"], expected.file), result["text"])
        if expected.earlier_line:
            lines = lines_in(finding["earlier"], expected.file)
            self.assertEqual(lines[:1], [expected.earlier_line], result["text"])
        thorough = self.check(*command, "faulty", options=["--thorough"])
        self.assertEqual(certain_lines(thorough), certain_lines(result), thorough["text"])

        result = self.check(*command, "repaired", record_as=record_as and f"{record_as}.repaired")
        self.assertEqual((result["status"], verdicts(result)), (0, []), result["text"])
        return finding

    def leaves_unchanged(self, *command):
        plain = self.run_plainly(*command)
        result = self.check(*command)
        self.assertEqual(plain.returncode, 0, plain.stderr)
        self.assertTrue(plain.stdout)
        self.assertEqual((result["status"], result["output"]), (0, plain.stdout), result["text"])
        return result


def verdicts(result):
    return [("" if f["certain"] else "possible ") + f["kind"] for f in result["findings"]]


def lines_in(call, file):
    frames = call["inside"] if call["thread"] else call["stack"]
    return [frame["line"] for frame in frames if frame["file"].endswith(file)]


def certain_lines(result):
    """Each certain finding's kind, and its calls' innermost lines, whichever ran first."""
    return {
        (finding["kind"], frozenset(_innermost(finding[role]) for role in ("call", "earlier")))
        for finding in result["findings"]
        if finding["certain"]
    }


def _innermost(call):
    return call and tuple((frame["file"], frame["line"]) for frame in call["stack"][:1])
