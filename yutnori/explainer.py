"""Join the check to `explaining/`.

Numba and tree-sitter take longer to import than many a check takes, so they are imported only once
a solver fails or turns out to be slow. On a few platforms Numba is not installed at all.
"""

from collections.abc import Mapping
from importlib.util import find_spec

from oracle.dice import Dice
from reports.explanations import Explanation
from texts.words import message
from yutnori.checking import symptoms
from yutnori.checking.explainer import UNSCREENED, Explained, Explainer, Screening
from yutnori.checking.history import History
from yutnori.checking.inputs import Inputs
from yutnori.checking.more import RunMore
from yutnori.checking.options import Options
from yutnori.running.solvers import Solver


def has_numba() -> bool:
    return find_spec("numba") is not None


def explainer_for(options: Options) -> Explainer:
    if not options.explain:
        return Explainer(_screen, None, _predicts)
    if not has_numba():
        return Explainer(_screen, None, _predicts, excuses=(message("explaining-needs-numba"),))
    return Explainer(_screen, _explain, _predicts)


def _screen(solver: Solver, runs: History, more: RunMore) -> Screening:
    if not has_numba():
        return UNSCREENED

    from yutnori.explaining import entrance

    return entrance.screen(solver, runs, more)


def _explain(
    solver: Solver, runs: History, more: RunMore, inputs: Inputs, screening: Screening
) -> Explained:
    if inputs.nothing_else:
        return symptoms.explained(solver, runs)

    from yutnori.explaining import entrance

    return entrance.explain(solver, runs, more, inputs, screening)


def _predicts(explanation: Explanation, answers: Mapping[Dice, int]) -> bool:
    from yutnori.explaining import entrance

    return entrance.predicts(explanation, answers)
