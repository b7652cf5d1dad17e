"""All that the rest of yutnori uses of this package.

A check is handed `screen`, `explain` and `predicts`. The first two take a solver, its runs and a
way to run more, and return a value. The rest is for a repair, which goes on from an `Analysis`.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from oracle import suite
from oracle.dice import Dice, dice_at
from oracle.table import right_answers
from reports import names
from reports.explanations import Explanation
from texts.words import message
from yutnori.checking.explainer import Screening
from yutnori.checking.history import History
from yutnori.checking.inputs import Inputs
from yutnori.checking.more import RunMore
from yutnori.explaining import reporting
from yutnori.explaining.analysing import analyse
from yutnori.explaining.analysis import Analysis
from yutnori.explaining.clues import Clues, best_edit, traced_limits
from yutnori.explaining.evidence import Evidence, first_evidence
from yutnori.explaining.sanitizing import sanitizer_error
from yutnori.explaining.screening import screened, stands_in
from yutnori.explaining.tracing.values import Board, Name
from yutnori.explaining.trials import table_of
from yutnori.running.solvers import Solver

__all__ = [
    "Analysis",
    "Board",
    "Clues",
    "Name",
    "best_edit",
    "explain",
    "inputs_that_expose",
    "predicts",
    "sanitizer_error",
    "screen",
    "traced_limits",
]

EXPOSING = 8  # Inputs. Even a program that takes seconds for each can run so many.


def screen(solver: Solver, runs: History, more: RunMore) -> Screening:
    """Trace a solver that has not failed, and run it where its traces say that it should."""
    evidence = first_evidence(solver, runs, more.run_copy)
    evidence, harmless = screened(more, evidence, suite.revealing())
    notes = [message("harmless-departure", mistake=names.mistake(made)) for made in harmless]
    return Screening(stands_in(evidence), reporting.trace((), (), evidence), tuple(notes), evidence)


def explain(
    solver: Solver, runs: History, more: RunMore, inputs: Inputs, screening: Screening
) -> Analysis:
    """Return all that can be found out about a solver that has failed."""
    evidence = screening.evidence if isinstance(screening.evidence, Evidence) else None
    found = analyse(solver, runs, more, inputs, evidence)
    always_answers = not more.so_far().unanswered
    return replace(
        found,
        diagnosis=reporting.diagnosis(found.explanation) if always_answers else None,
        trace=reporting.trace(found.faults, found.leads, found.evidence),
    )


def predicts(explanation: Explanation, answers: Mapping[Dice, int]) -> bool:
    return not Evidence(answers).misses(tuple(part.made for part in explanation.parts))


def inputs_that_expose(found: Analysis) -> list[Dice]:
    """Return a few inputs, chosen afresh each time, on which these mistakes change the answer.

    Uniform dice seldom show a rare mistake, so they would not notice a patch that only hides it.
    """
    table = table_of(tuple(fault.mistake for fault in found.faults if fault.mistake))
    if table is None:
        return []
    wrong = np.flatnonzero(table != right_answers())
    indexes = np.random.default_rng().choice(wrong, min(len(wrong), EXPOSING), replace=False)
    return [dice_at(int(index)) for index in indexes]
