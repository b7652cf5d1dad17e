"""Solvers compared with each other."""

from collections.abc import Sequence
from itertools import combinations

from oracle.dice import simplicity
from reports.findings import Pair, Result, Row
from reports.report import Findings
from yutnori.checking.results import Answers
from yutnori.running import system


def compare(
    seed: int, results: Sequence[Result], answers: Sequence[Answers], interrupted: bool = False
) -> Findings:
    failing = {each.dice: each.expected for result in results for each in result.discrepancies}
    rows = tuple(
        Row(dice, failing[dice], tuple(given.get(dice) for given in answers))
        for dice in sorted(failing, key=simplicity)
    )
    pairs = []
    for (first, a), (second, b) in combinations(zip(results, answers, strict=True), 2):
        if common := a.keys() & b.keys():
            differing = sum(a[dice] != b[dice] for dice in common)
            pairs.append(Pair(first.name, second.name, len(common), differing))
    return Findings(seed, tuple(results), rows, tuple(pairs), (), interrupted, system.SHELL)
