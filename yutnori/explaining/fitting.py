"""The search for the fewest mistakes that account for some evidence.

Mistakes are added one at a time, by a race. All the candidates are tried on a little of what is
still unexplained, the best of them on more, and the last few on everything. A mistake that a later
one makes needless is dropped. The search ends when no candidate gains enough.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from oracle.mistakes import Fit, Mistake, rules_for, without
from oracle.rules import NotModelled, Rules

Loss = Callable[[Rules], float]  # 0 where the rules account for all of it.

MOST_PARTS = 5  # With more mistakes, a fit could account for almost any answers.
SURVIVORS = 240, 40, 10, 8  # After each heat and the final, which cost ever more.
LEAST_GAIN = 0.05  # The share of the loss that a new mistake must remove. Less is chance.


class Measure(Protocol):
    def loss(self, rules: Rules, /) -> float: ...

    def heats(self, rules: Rules) -> Sequence[Loss]:
        """Return quicker loss functions, on growing samples of what the rules leave unexplained."""

    def candidates(self, rules: Rules) -> Iterable[Sequence[Mistake]]:
        """Yield the general mistakes that might be added, and then the narrow ones."""


def _race(
    rules: Rules, candidates: Iterable[Mistake], measure: Measure, stop: Callable[[], bool]
) -> dict[Mistake, float]:
    """Return the loss that each finalist leaves, in the order of the candidates."""
    losses = dict.fromkeys(candidates, 0.0)
    for heat, survivors in zip([*measure.heats(rules), measure.loss], SURVIVORS, strict=True):
        before, after = heat(rules), {}
        for mistake in losses:
            with suppress(NotModelled):
                if not stop() and (loss := heat(mistake.apply(rules))) < before:
                    after[mistake] = loss
        halfway = (before + min(after.values(), default=0)) / 2  # To the best.
        best = set(sorted(after, key=after.__getitem__)[:survivors])
        losses = {
            finalist: loss
            for finalist, loss in after.items()
            if finalist in best and loss <= halfway
        }
    return losses


def _with(new: Mistake, fit: Fit, loss: float, measure: Measure) -> Fit:
    for mistake in fit:
        if measure.loss(rules_for(*without(fit, mistake), new, lanes=True)) <= loss:
            fit = without(fit, mistake)
    return *fit, new


def search(measure: Measure, stop: Callable[[], bool], start: Fit = ()) -> list[Fit]:
    """Return the best fit that was found, and then its rivals, which differ in one mistake."""
    fits = [start]
    for _ in range(2 * MOST_PARTS):
        rules = rules_for(*fits[0], lanes=True)
        loss = measure.loss(rules)
        if not loss or len(fits[0]) == MOST_PARTS:
            break
        left: dict[Mistake, float] = {}
        for candidates in measure.candidates(rules):
            left |= _race(rules, candidates, measure, stop)
            if min(left.values(), default=loss) <= loss / 2:
                break  # A general mistake that does so much is preferred to any narrow one.
        # A fault of the search makes every later race slow, so it must halve the loss.
        left = {
            mistake: remaining
            for mistake, remaining in left.items()
            if remaining <= loss / 2 or mistake.family != "searches"
        }
        least = min(left.values(), default=loss)
        if least > (1 - LEAST_GAIN) * loss:
            break
        winners = [mistake for mistake in left if left[mistake] == least]
        fits = sorted((_with(winner, fits[0], least, measure) for winner in winners), key=len)
    return fits
