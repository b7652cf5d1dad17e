"""The functions that a check is handed as its explainer."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from oracle import suite
from oracle.dice import Dice, dice_at
from oracle.table import right_answers
from reports import names
from reports.findings import Explanation, Result
from reports.words import message
from yutnori.checking import results
from yutnori.checking.explainer import Screening
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.explaining import reporting
from yutnori.explaining.evidence import Evidence, first_evidence
from yutnori.explaining.explain import Explained, explain
from yutnori.explaining.screening import screened, stands_in
from yutnori.explaining.trials import table_of

EXPOSING = 8  # Even a program that takes seconds for each can run so many.


def screen(log: Log) -> Screening:
    """Trace a solver that has not failed, and run it where its traces say that it should."""
    evidence, harmless = screened(log, first_evidence(log), suite.revealing())
    notes = [message("harmless-departure", mistake=names.mistake(made)) for made in harmless]
    return Screening(stands_in(evidence), reporting.trace((), (), evidence), tuple(notes), evidence)


def explain_failure(log: Log, inputs: Inputs, screening: Screening) -> Explained:
    evidence = screening.evidence if isinstance(screening.evidence, Evidence) else None
    return explain(log, inputs, evidence)


def result_with(found: Explained, log: Log) -> Result:
    """Return the result of the runs, with all that was found out about their failure."""
    result = results.result_of(log)
    return replace(
        result,
        cause=found.cause,
        notes=(*found.notes, *result.notes),
        diagnosis=None if log.runs.unanswered else reporting.diagnosis(found.explanation),
        explanation=found.explanation,
        leads=found.leads,
        trace=reporting.trace(found.faults, found.leads, found.evidence),
        play=result.play if found.saw_the_dice else (),
    )


def predicts(explanation: Explanation, answers: Mapping[Dice, int]) -> bool:
    return not Evidence(answers).misses(tuple(part.made for part in explanation.parts))


def inputs_that_expose(found: Explained) -> list[Dice]:
    """Return a few inputs, chosen afresh each time, on which these mistakes change the answer.

    Uniform dice seldom show a rare mistake, so they would not notice a patch that only hides it.
    """
    table = table_of(tuple(fault.mistake for fault in found.faults if fault.mistake))
    wrong = np.flatnonzero(table != right_answers()) if table is not None else np.zeros(0, int)
    indexes = np.random.default_rng().choice(wrong, min(len(wrong), EXPOSING), replace=False)
    return [dice_at(int(index)) for index in indexes]
