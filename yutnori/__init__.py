"""Find out whether a Dice Yutnori solver is wrong, and about which rule.

The public API is the four functions here. They import what is slow only when called.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from oracle.rules import Play
    from reports.findings import Findings

__all__ = ["best_play", "best_score", "check", "dice"]


def best_score(dice: Sequence[int] | str) -> int:
    """The answer for ten dice. Raises ValueError for anything but ten numbers from 1 to 5."""
    from oracle import search
    from yutnori.case_text import checked

    return search.best_score(checked(dice))


def best_play(dice: Sequence[int] | str) -> Play:
    """Ten moves that reach the best score, each with `die`, `piece`, `origin`, `to`, `score`."""
    from oracle import search
    from yutnori.case_text import checked

    return search.best_play(checked(dice))


def dice() -> SearchStrategy[tuple[int, ...]]:
    """A Hypothesis strategy for ten dice: uniform, in runs of equal dice, high or low."""
    from oracle import strategies

    return strategies.dice()


def check(
    *solvers: str | os.PathLike[str] | Callable[[list[int]], object],
    examples: int = 100,
    seed: int | None = None,
    jobs: int | None = None,
    dice: Sequence[int] | str | None = None,
    cases: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    batch: bool = False,
) -> Findings:
    """Check callables, built-in names or paths as `yutnori check` does, and return the findings.

    A failing solver raises nothing: read `findings.ok`. A wrong option raises ValueError.
    """
    from yutnori.case_text import checked
    from yutnori.request import Request

    findings = Request(
        solvers,
        examples=examples,
        seed=seed,
        jobs=jobs,
        dice=None if dice is None else checked(dice),
        cases=[] if cases is None else [cases],
        time_limit=time_limit,
        memory_limit=memory_limit,
        batch=batch,
    ).check()
    if findings.interrupted:
        raise KeyboardInterrupt
    return findings
