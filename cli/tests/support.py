"""Helpers for the tests, which run the built command as a user would."""

import itertools
import json
import os
import subprocess
import tempfile
import time
import unittest
from html.parser import HTMLParser
from pathlib import Path

ROOT = Path(os.environ["SHAKEDOWN_ROOT"])
COMMAND = str(ROOT / "bin/shakedown")
HUNTED = str(ROOT / "libexec/hunted")
STORED = Path(__file__).with_name("results-v1.jsonl")
COMPILER, LIBRARIES = (
    line.split(";") for line in (ROOT / "share/fuzz/toolchain.txt").read_text().splitlines()
)

TWO_CARDS = """\
0, NVIDIA A100-SXM4-40GB, GPU-aaaa, 8.0, 535.1, Enabled, 0, Default
1, NVIDIA A100-SXM4-40GB, GPU-bbbb, 8.0, 535.1, Enabled, 3, Exclusive_Process
"""

_ids = itertools.count()


def record(test="t", verdict="pass", **changes):
    fields = {
        "format_version": 1,
        "id": str(next(_ids)),
        "series": "s",
        "number": 0,
        "test": test,
        "verdict": verdict,
        "accepted": verdict in ("pass", "skipped"),
        "excuse": "",
        "reason": "",
        "seed": "1",
        "settings": {},
        "contention": 1,
        "started": "2026-01-01T00:00:00+00:00",
        "seconds": 0.5,
        "node": "n1",
        "gpus": [{"model": "A100", "uuid": "GPU-aaaa"}],
        "architecture": "sm_80",
        "compiler": "Clang 19",
        "libraries": {},
        "replay": "again",
        "output": "log",
    }
    return {**fields, **changes}


def runs(failures, total, test="t", **changes):
    return [record(test, "crash" if i < failures else "pass", **changes) for i in range(total)]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.text = set(), set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids.add(dict(attrs).get("id"))
        self.links.add(dict(attrs).get("href"))

    def handle_data(self, data):
        self.text += data


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="with space ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "bin").mkdir()
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("SHAKEDOWN_")
        }
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"

    def script(self, name, body):
        path = self.folder / "bin" / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def pretend_gpus(self, listing):
        self.script("nvidia-smi", f"cat <<END\n{listing}END")
        self.environment.pop("CUDA_VISIBLE_DEVICES", None)

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [COMMAND, *map(str, arguments)],
            cwd=self.folder,
            env={**self.environment, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def shakedown(self, status, *arguments, **variables):
        with self.start(*arguments, **variables) as process:
            output = process.communicate()[0]
        self.assertNotIn("Traceback", output)
        self.assertEqual(process.returncode, status, output)
        return output

    def hunt(self, status, *arguments, **variables):
        return self.shakedown(status, "hunt", "-o", "r", *arguments, **variables)

    def replay(self, run):
        return subprocess.run(
            ["sh", "-c", run["replay"]],
            cwd=self.folder / "bin",
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def stored(self, folder="r"):
        files = sorted((self.folder / folder).glob("*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_text().splitlines()]

    def store(self, records, name="r/a.jsonl"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(entry) + "\n" for entry in records))
        return path

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
