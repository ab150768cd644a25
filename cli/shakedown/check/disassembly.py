"""Runs NVIDIA's nvdisasm on the modules that the library has saved."""

from __future__ import annotations

import contextlib
import functools
import struct
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from ..base.home import home
from ..node import sanitizer_api
from .elf import Elf

MOST_READ_AHEAD = 4
POLL_SECONDS = 0.1
LARGE_MODULE = 1 << 20  # bytes. One takes a second for each, and a single function half a second.


def is_read_whole(module: Path) -> bool:
    return not module.is_file() or module.stat().st_size < LARGE_MODULE


class Run:
    def __init__(self, program: Path, module: Path, *options: str) -> None:
        self.output = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        command = [str(program), "--print-code", "--print-line-info-inline", *options, str(module)]
        self.process = subprocess.Popen(command, stdout=self.output, stderr=subprocess.DEVNULL)

    def listing(self) -> str:
        self.process.wait()
        with self.output:
            self.output.seek(0)
            return self.output.read()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.output.close()


class Disassembler:
    def __init__(self) -> None:
        self._ahead: dict[Path, Run] = {}
        self._is_wanted = threading.Event()
        self._reader: threading.Thread | None = None

    @functools.cached_property
    def _program(self) -> Path | None:
        return sanitizer_api.disassembler(home())

    def _read_ahead(self, folder: Path) -> None:
        while self._program and not self._is_wanted.wait(POLL_SECONDS):
            is_busy = any(run.process.poll() is None for run in self._ahead.values())
            waiting = set(filter(is_read_whole, folder.glob("*.cubin"))) - set(self._ahead)
            if waiting and not is_busy and len(self._ahead) < MOST_READ_AHEAD:
                self._ahead[min(waiting)] = Run(self._program, min(waiting))

    def _start_no_more(self) -> None:
        self._is_wanted.set()
        if self._reader:
            self._reader.join()

    @contextlib.contextmanager
    def reading_ahead(self, folder: Path) -> Iterator[None]:
        """A module takes most of a second, which can pass while the program still runs."""
        self._reader = threading.Thread(target=self._read_ahead, args=(folder,))
        self._reader.start()
        try:
            yield
        finally:
            self._start_no_more()
            for run in self._ahead.values():
                run.stop()

    def listing(self, module: Path) -> str:
        """Empty without nvdisasm."""
        self._start_no_more()
        # An early run fails if the file was not yet whole, or the user interrupted the program.
        if module in self._ahead and self._ahead[module].process.wait() == 0:
            return self._ahead.pop(module).listing()
        return Run(self._program, module).listing() if self._program else ""

    def listing_of_function(self, module: Path, name: str) -> str:
        try:
            number = Elf(module.read_bytes()).function_numbers().get(name)
        except struct.error:  # the disk was full
            return ""
        if self._program is None or number is None:
            return ""
        return Run(self._program, module, "--cuda-function-index", str(number)).listing()
