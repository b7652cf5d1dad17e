"""Join the check to `explaining/`.

Numba and tree-sitter take longer to import than many a check takes, so they are imported only once
a solver fails or turns out to be slow.
"""

from collections.abc import Mapping

from oracle.dice import Dice
from reports.findings import Explanation, Result
from yutnori.checking.explainer import Explainer, Screening
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.options import Options


def _screen(log: Log) -> Screening:
    from yutnori.explaining import entrance

    return entrance.screen(log)


def _explain(log: Log, inputs: Inputs, screening: Screening) -> Result:
    if inputs.nothing_else:
        from yutnori.explaining import symptoms

        return symptoms.result_of(log)

    from yutnori.explaining import entrance

    return entrance.result_with(entrance.explain_failure(log, inputs, screening), log)


def _predicts(explanation: Explanation, answers: Mapping[Dice, int]) -> bool:
    from yutnori.explaining import entrance

    return entrance.predicts(explanation, answers)


def explainer_for(options: Options) -> Explainer:
    return Explainer(_screen, _explain if options.explain else None, _predicts)
