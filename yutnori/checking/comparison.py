"""Solvers compared with each other."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from oracle.dice import Dice, simplicity
from reports.findings import Pair, Result, Row
from reports.outline import SIMPLEST
from reports.report import Findings
from yutnori.checking.inputs import Inputs
from yutnori.checking.results import Answers
from yutnori.running import system
from yutnori.version import __version__


class Checked(NamedTuple):
    """A solver's result, and its answer or failure for each input that it ran."""

    result: Result
    answers: Answers


def failing(checked: Sequence[Checked]) -> dict[Dice, int]:
    """Return the inputs that some solver failed, simplest first, with their right answers."""
    found = {each.dice: each.expected for result, _ in checked for each in result.discrepancies}
    return {dice: found[dice] for dice in sorted(found, key=simplicity)}


def shown_inputs(checked: Sequence[Checked]) -> list[Dice]:
    """Return the failing inputs on which a report sets the solvers' answers side by side."""
    return list(failing(checked))[:SIMPLEST]


def compare(inputs: Inputs, checked: Sequence[Checked], interrupted: bool = False) -> Findings:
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
        tuple(each.result for each in checked),
        rows,
        tuple(pairs),
        interrupted=interrupted,
        shell=system.SHELL,
        version=__version__,
        started=inputs.started,
    )
