"""Trace a solver that has been right so far. Traces show a mistake far sooner than answers do."""

from collections.abc import Sequence
from functools import partial

from oracle import suite
from oracle.dice import Dice
from oracle.mistakes import Fit
from yutnori.checking.budget import Phase
from yutnori.checking.log import Log
from yutnori.explaining.evidence import Evidence, gather, traced_until
from yutnori.explaining.fitting import search
from yutnori.explaining.measures import Departures
from yutnori.explaining.trials import apart, witnesses

MOST_EVENTS, MOST_KEPT = 30_000_000, 8


def screened(
    log: Log, evidence: Evidence, inputs: Sequence[Dice], phase: Phase
) -> tuple[Evidence, Fit]:
    """Trace these inputs.

    If a mistake shows, run the solver where that changes the answer. Return the evidence, and any
    mistakes that account for every departure but change no answer.
    """

    def enough(now: Evidence) -> object:
        if phase is Phase.ESSENTIAL:  # Traces replace the core inputs only if all are clean.
            return log.runs.failing or len(now.clean) < len(now.traced)
        too_many = now.events > MOST_EVENTS or len(now.traces) >= MOST_KEPT
        return log.runs.failing or too_many or now.traces[0].prunes

    evidence = gather(log, evidence, suite.revealing()[:2], phase, trace=True)
    evidence = traced_until(enough, evidence, inputs, phase, partial(gather, log))
    if log.runs.failing or not (plays := Departures(evidence)).loss_of(()):
        return evidence, ()
    fits = search(plays, partial(log.budget.spent, Phase.ESSENTIAL))
    for fit in fits:
        log.ask(witnesses(fit), Phase.ESSENTIAL, until=lambda: log.runs.failing)
    is_harmless = not plays.loss_of(fits[0]) and apart(fits[0], (), [], 1) is None
    return evidence, fits[0] if is_harmless else ()
