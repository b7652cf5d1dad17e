"""How often faults are repaired and leads are right: python -m benchmarks.repairing --help

SET is as for benchmarks.explaining. With a command, one run gives both rates, since the command is
asked only where our own edits give no patch.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import yutnori
from benchmarks.measuring import share, show, uniform
from benchmarks.slipping import Case, cases
from reports.findings import Result
from texts.words import Message, Words
from yutnori.checking.budget import FIX_SECONDS, STARTING, WITH_A_COMMAND_SECONDS
from yutnori.checking.options import Options
from yutnori.checking.progress import Advance, Label, Progress
from yutnori.repairing import patches
from yutnori.repairing.fix import Proposer, fix

PAIRS = 2
FRESH = 10_000
NEAR = 3  # A lead is right if it is within so many lines of one that the true patch changes.


class Asked(Progress):
    """Notes each time that the command is asked."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def bar(
        self, label: Label, total: int | None = None, done: int = 0, *, is_even: bool = False
    ) -> AbstractContextManager[Advance]:
        if isinstance(label, Message) and label.id == "stage-asking":
            self.times.append(time.monotonic())
        return super().bar(label)


@dataclass(frozen=True)
class Outcome:
    case: Case
    result: Result
    copy: Path
    rounds: int  # The proposals that were asked for.
    own_seconds: float  # Until our own search ended.

    @property
    def by_our_edits(self) -> bool:
        return bool(self.result.patch) and not self.rounds


def repaired(case: Case, command: str | None, folder: Path) -> Outcome:
    copy, asked, started = folder / f"fixed-{case.path.name}", Asked(), time.monotonic()
    options = Options(seed=0, budget=WITH_A_COMMAND_SECONDS if command else FIX_SECONDS)
    proposer = Proposer(command, Words("en")) if command else None
    (result,) = fix(str(case.path), options, copy, asked, proposer).solvers
    ended = asked.times[0] if asked.times else time.monotonic()
    return Outcome(case, result, copy, len(asked.times), ended - started)


def on_fresh_inputs(outcome: Outcome, seconds: float) -> Result:
    """Check the patched copy on as many random inputs as fit in this CPU time."""
    count = min(FRESH, int(seconds / ((outcome.result.median or 0) + STARTING)))
    inputs = uniform(count, random.randrange(2**32))
    (result,) = yutnori.check(outcome.copy, cases=inputs, only_cases=True, explain=False).solvers
    return result


def _changed_lines(original: Path, patched: Path) -> int:
    texts = (patches.editable(path.read_bytes()) for path in (original, patched))
    return len(patches.line_changes(*texts))


def _sizes(outcomes: Sequence[Outcome]) -> str:
    ratios = [
        _changed_lines(outcome.case.path, outcome.copy) / _changed_lines(outcome.case.path, true)
        for outcome in outcomes
        if outcome.result.patch and (true := outcome.case.patched)
    ]
    return f"{median(ratios):.2f}" if ratios else "-"


def _leads(outcomes: Sequence[Outcome]) -> list[list[str]]:
    shown = [
        [
            any(abs(lead.line - line) <= NEAR for fault in case.faults for line in fault.lines)
            for lead in result.leads
        ]
        for case, result in ((outcome.case, outcome.result) for outcome in outcomes)
    ]
    return [
        ["programs with a lead", "", share(list(map(bool, shown)))],
        ["leads that are right", "90%", share([hit for own in shown for hit in own])],
    ]


def rows(outcomes: Sequence[Outcome], fresh: Sequence[Result]) -> list[list[str]]:
    def patched(some: Sequence[Outcome], alone: bool) -> str:
        return share([one.by_our_edits if alone else bool(one.result.patch) for one in some])

    several = [outcome for outcome in outcomes if len(outcome.case.faults) > 1]
    ours = [outcome for outcome in outcomes if outcome.by_our_edits]
    waits = [outcome.own_seconds for outcome in outcomes if not outcome.by_our_edits]
    explanations = [outcome.result.explanation for outcome in outcomes]
    return [
        ["a failure was found", "", share([outcome.result.failed for outcome in outcomes])],
        ["an exact explanation", "", share([bool(told and told.exact) for told in explanations])],
        *_leads(outcomes),
        ["repaired by our edits", "", patched(outcomes, alone=True)],
        ["of those with several faults", "", patched(several, alone=True)],
        ["median size of those patches, against the true one", "1.5", _sizes(ours)],
        ["median wait until our edits give up", "30 s", f"{median(waits or [0]):.0f} s"],
        ["repaired in all", "90%", patched(outcomes, alone=False)],
        ["of those with several faults", "", patched(several, alone=False)],
        ["median size of all patches, against the true one", "1.5", _sizes(outcomes)],
        ["patches that fail a fresh input", "0", share([not result.ok for result in fresh])],
        ["fresh inputs for each patch", "", str(sorted(result.runs for result in fresh))],
    ]


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="held-out")
    parser.add_argument("--only", default="", help="a pattern for the programs' names")
    parser.add_argument("--with", dest="command", help="as for fix")
    parser.add_argument("--fresh-seconds", type=float, default=120, help="CPU time for each patch")
    given = parser.parse_args()
    outcomes = []
    for case in cases(given.set, PAIRS, folder):
        if case.faults and re.search(given.only, case.path.name):
            outcomes.append(outcome := repaired(case, given.command, folder))
            print(case.path.name, bool(outcome.result.patch), outcome.rounds, flush=True)
    with_a_patch = [outcome for outcome in outcomes if outcome.result.patch]
    show(rows(outcomes, [on_fresh_inputs(one, given.fresh_seconds) for one in with_a_patch]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
