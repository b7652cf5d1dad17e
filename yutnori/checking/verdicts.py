"""The one place where runs become a verdict."""

from collections.abc import Collection

from oracle.dice import Dice
from reports.findings import FailureKind, Verdict
from yutnori.checking.history import History
from yutnori.running.runs import How, Run

FAILURE_KINDS: dict[How, FailureKind] = {
    "cpu": "time-limit",
    "clock": "time-limit",
    "memory": "memory-limit",
    "tasks": "crash",
    "signal": "crash",
    "status": "crash",
    "raised": "crash",
    "output": "bad-output",
    "returned": "bad-output",
    "huge": "wrong",
    "silent": "bad-output",
    "unreadable": "bad-output",
    "count": "bad-output",
}


def verdict_on(failing: Run) -> Verdict:
    """Return the verdict that one failing run gives."""
    return FAILURE_KINDS[failing.failure.how] if failing.failure else "wrong"


def verdict_of(runs: History, essential: Collection[Dice]) -> Verdict | None:
    """Return the verdict that the runs support, or None if they support none.

    The first failure decides, as on a judge. A solver agrees only if it answered every essential
    input, so it does not matter what cut a check short, or whether anyone noticed.
    """
    if runs.other_answers:
        return "flaky"
    if runs.failing:
        return verdict_on(runs.failing[0])
    if essential and all(dice in runs for dice in essential):
        return "agrees"
    return None
