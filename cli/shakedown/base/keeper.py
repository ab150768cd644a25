"""Stands between this command and one run, so that nothing of the run outlives either.

It is a process of its own, since a command that is killed can't tidy up. Its arguments are its
parent's process ID and the run's command. The run's output goes to stderr, and its exit status to
stdout. It starts once for each run, so it imports little.
"""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
NOT_STARTED = 127


def _wait_for(program: int) -> int:
    """The exit status. SIGTERM ends the wait."""
    while signal.sigwait((signal.SIGCHLD, signal.SIGTERM)) == signal.SIGCHLD:
        child, status = os.waitpid(-1, os.WNOHANG)
        while child not in (0, program):
            child, status = os.waitpid(-1, os.WNOHANG)
        if child == program:
            return os.waitstatus_to_exitcode(status)
    return -signal.SIGKILL


def _end_the_rest() -> None:
    """Orphans come to this process, whatever session or group they have made."""
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                from .process_tree import descendants, kill

                if not kill(descendants(os.getpid())):
                    return
                os.wait()
    except ChildProcessError:
        return


def main() -> None:
    parent, *command = sys.argv[1:]
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
    if os.getppid() != int(parent):
        return

    try:
        program = os.posix_spawnp(
            command[0],
            command,
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, sys.stderr.fileno(), sys.stdout.fileno())],
            setpgroup=0,
            setsigmask=(),
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # which Python ignores
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        status = NOT_STARTED
    else:
        status = _wait_for(program)
        _end_the_rest()
    print(status, flush=True)
    os._exit(0)
