"""The words for how a run ended. Stored results and known issues hold them, so they must stay.

suites/harness/spell-verdicts turns these lines into C and bash.
"""

PASS = "pass"
SKIPPED = "skipped"
WRONG_RESULT = "wrong result"
CRASH = "crash"
HANG = "hang"
BUILD_FAILURE = "build failure"
NOT_RUN = "not run"
FAILED = "failed"  # by its exit status, with no word of why

# No case gives this one, so C and bash don't get it.
FINDING: str = "finding"  # it passed, but the checker has a certain finding
