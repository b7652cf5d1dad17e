"""Solvers compared with each other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from oracle.dice import Dice, simplicity
from reports.findings import Pair, Result, Row
from reports.report import Findings
from yutnori import system
from yutnori.checking.inputs import Inputs
from yutnori.checking.results import Answers, with_play
from yutnori.version import __version__


class ResultAndAnswers(NamedTuple):
    """A solver's result, and its answer or failure for each input that it ran."""

    result: Result
    answers: Answers


def failing(checked: Sequence[ResultAndAnswers]) -> dict[Dice, int]:
    """Return the inputs that some solver failed, simplest first, with their right answers."""
    found = {
        failed.dice: failed.expected for result, _ in checked for failed in result.discrepancies
    }
    return {dice: found[dice] for dice in sorted(found, key=simplicity)}


def with_more_runs(checked: ResultAndAnswers, more: ResultAndAnswers) -> ResultAndAnswers:
    """Return a solver's result with some further runs counted in, as its answers show them."""
    result = replace(checked.result, runs=checked.result.runs + more.result.runs)
    if result.verdict != "flaky":  # Only its differing answers are listed.
        both = *result.discrepancies, *more.result.discrepancies
        result = replace(
            result, discrepancies=tuple(sorted(both, key=lambda d: simplicity(d.dice)))
        )
    return ResultAndAnswers(
        with_play(result) if result.play else result, checked.answers | more.answers
    )


def compare(
    inputs: Inputs, checked: Sequence[ResultAndAnswers], interrupted: bool = False
) -> Findings:
    rows = tuple(
        Row(dice, expected, tuple(given.get(dice) for _, given in checked))
        for dice, expected in failing(checked).items()
    )
    pairs = []
    for (first, a), (second, b) in combinations(checked, 2):
        if common := a.keys() & b.keys():
            differing = sum(a[dice] != b[dice] for dice in common)
            pairs.append(Pair(first.name, second.name, len(common), differing))
    return Findings(
        inputs.seed,
        tuple(solver.result for solver in checked),
        rows,
        tuple(pairs),
        interrupted=interrupted,
        shell=system.SHELL,
        version=__version__,
        started=inputs.started,
        uses_the_seed=not inputs.nothing_else,
    )
