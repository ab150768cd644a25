"""Starts the shakedown command, from this folder or from the archive made of it."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.stderr.write("shakedown: Python 3.9 or later is needed; load a newer module.\n")
    sys.exit(3)

from shakedown.cli import start

start()
