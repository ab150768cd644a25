"""The ways in which a command stops early, with the project's exit codes."""


class Stop(Exception):
    status = 3


class BadUsage(Stop):
    """The arguments or the input are wrong."""

    status = 2


class CannotRun(Stop):
    """Something that is needed is missing on this node."""
