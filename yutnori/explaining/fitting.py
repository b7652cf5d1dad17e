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

MOST_PARTS = 5
SURVIVORS = 240, 40, 10, 8  # After each heat, and the final.
LEAST_GAIN = 0.05  # The share of the loss that a new mistake must remove.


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
        losses = {each: loss for each, loss in after.items() if each in best and loss <= halfway}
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
        if not (loss := measure.loss(rules)) or len(fits[0]) == MOST_PARTS:
            break
        left: dict[Mistake, float] = {}
        for candidates in measure.candidates(rules):
            left |= _race(rules, candidates, measure, stop)
            if min(left.values(), default=loss) <= loss / 2:
                break  # A general mistake that does so much is preferred to any narrow one.
        # A fault of the search makes every later race slow, so it must halve the loss.
        left = {m: each for m, each in left.items() if each <= loss / 2 or m.family != "searches"}
        if (least := min(left.values(), default=loss)) > (1 - LEAST_GAIN) * loss:
            break
        fits = sorted(
            (_with(m, fits[0], least, measure) for m in left if left[m] == least), key=len
        )
    return fits
