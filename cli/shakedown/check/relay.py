"""Passes signals on to the checked program, so that the check lives to report and tidy up."""

from __future__ import annotations

import signal
import subprocess

from ..base import process_tree

STOPS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
WARNINGS = (signal.SIGUSR1, signal.SIGUSR2)  # as a scheduler sends before its time limit


class Relay:
    """Its handlers stay until the command ends, as a closing terminal may signal twice."""

    def __init__(self) -> None:
        self.program: subprocess.Popen[bytes] | None = None
        self.stop = 0
        self.descendants: list[int] = []
        for number in (*STOPS, *WARNINGS):
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda number, _: self._pass_on(number))

    def _pass_on(self, number: int) -> None:
        if number in STOPS:
            self.stop = number
        if self.program is None:
            return
        if number in STOPS:
            self.descendants = process_tree.descendants(self.program.pid)
        self.program.send_signal(number)

    def run(self, command: list[str], environment: dict[str, str]) -> int:
        """The exit status, which is negative for a signal. A run that was stopped never gives 0."""
        # A launcher hands its ranks open files.
        with subprocess.Popen(command, env=environment, close_fds=False) as program:
            self.program = program
            if self.stop:  # it came while the program was starting
                self._pass_on(self.stop)
            status = program.wait()
        self.program = None

        # A shell script ends without telling what it started.
        process_tree.kill(self.descendants)
        return status or -self.stop
