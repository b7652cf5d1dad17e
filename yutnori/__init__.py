"""Find out whether a Dice Yutnori solver is wrong, and about which rule.

The public API is what `__all__` names, and `yutnori.testing`. What is slow is imported only when
it is used, so that the command starts quickly.
"""

from __future__ import annotations

from yutnori.version import __version__ as __version__

TYPE_CHECKING = False  # Importing `typing` would delay the command's handling of Ctrl-C.
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hypothesis.strategies import SearchStrategy

    from oracle.replay import Objection
    from oracle.rules import Move
    from reports.explanations import (
        Departure,
        Diagnosis,
        Explanation,
        Lead,
        Line,
        Match,
        Part,
        Patch,
        Scene,
        Trace,
        Value,
    )
    from reports.findings import Coverage, Discrepancy, Pair, Partial, Replay, Result, Row, Sweep
    from reports.report import Findings
    from texts.words import Message
    from yutnori.checking.options import Cases, Named
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'yutnori' has no attribute {name!r}")
        from oracle import replay, rules
        from reports import explanations, findings, report

        modules = findings, explanations, report, rules, replay
        return next(getattr(module, name) for module in modules if hasattr(module, name))


__all__ = [
    "Coverage",
    "Departure",
    "Diagnosis",
    "Discrepancy",
    "Explanation",
    "Findings",
    "Lead",
    "Line",
    "Match",
    "Message",
    "Move",
    "Objection",
    "Pair",
    "Part",
    "Partial",
    "Patch",
    "Replay",
    "Result",
    "Row",
    "Scene",
    "Sweep",
    "Trace",
    "Value",
    "best_play",
    "best_score",
    "check",
    "dice",
]


def best_score(dice: Sequence[int] | str) -> int:
    """The answer for ten dice. Raises ValueError for anything but ten numbers from 1 to 5."""
    from oracle import search
    from yutnori.cases.text import checked

    return search.best_score(checked(dice))


def best_play(dice: Sequence[int] | str) -> tuple[Move, ...]:
    """Ten moves that reach the best score, each with `die`, `piece`, `origin`, `to`, `score`."""
    from oracle import search
    from yutnori.cases.text import checked

    return search.best_play(checked(dice))


def dice() -> SearchStrategy[tuple[int, ...]]:
    """A Hypothesis strategy for ten dice: uniform, in runs of equal dice, high or low."""
    from oracle import strategies

    return strategies.dice()


def check(
    *solvers: Named,
    examples: int = 100,
    dice: Sequence[int] | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cases: Cases | None = None,
    only_cases: bool = False,
    budget: float | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    python: str | None = None,
    batch: bool = False,
    unconfined: bool = False,
    explain: bool = True,
) -> Findings:
    """Check callables, built-in names or paths as `yutnori check` does, and return the findings.

    A failing solver raises nothing: read `findings.ok`. A wrong option raises ValueError.
    """
    from yutnori import crosscheck
    from yutnori.checking.options import Options
    from yutnori.explainer import explainer_for

    options = Options.read(locals())
    findings = crosscheck.check(solvers, options, explainer_for(options))
    if findings.interrupted:
        raise KeyboardInterrupt
    return findings
