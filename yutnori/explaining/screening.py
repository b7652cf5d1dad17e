"""Trace a solver that has been right so far. Traces show a mistake far sooner than answers do."""

from collections.abc import Sequence
from functools import partial

from oracle import suite
from oracle.dice import Dice
from oracle.mistakes import Fit
from yutnori.checking.budget import Phase
from yutnori.checking.history import has_failed
from yutnori.checking.more import RunMore
from yutnori.explaining.evidence import Evidence, gather, traced_until
from yutnori.explaining.fitting import search
from yutnori.explaining.measures import Departures
from yutnori.explaining.trials import apart, witnesses


def stands_in(evidence: Evidence) -> bool:
    """Return whether the traces rule out every known mistake, as the core inputs would."""
    return evidence.clean.issuperset(suite.revealing()) and not evidence.traces[0].layered


def screened(more: RunMore, evidence: Evidence, inputs: Sequence[Dice]) -> tuple[Evidence, Fit]:
    """Trace two revealing inputs and then these, for as long as all are clean.

    If a mistake shows, run the solver where that changes the answer. Return the evidence, and any
    mistakes that account for every departure but change no answer.
    """

    def enough(now: Evidence) -> bool:
        return has_failed(more.so_far()) or len(now.clean) < len(now.traced)

    evidence = gather(more, evidence, suite.revealing()[:2], Phase.ESSENTIAL, trace=True)
    evidence = traced_until(enough, evidence, inputs, Phase.ESSENTIAL, partial(gather, more))
    if has_failed(more.so_far()):
        return evidence, ()
    plays = Departures(evidence)
    if not plays.loss_of(()):
        return evidence, ()
    fits = search(plays, more.lab.budget.is_cut_off)
    for fit in fits:
        more.ask(witnesses(fit), Phase.ESSENTIAL, until=has_failed)
    is_harmless = not plays.loss_of(fits[0]) and apart(fits[0], (), [], 1) is None
    return evidence, fits[0] if is_harmless else ()
