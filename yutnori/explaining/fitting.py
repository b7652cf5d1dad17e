"""The search for the few mistakes that best account for some evidence.

Mistakes are added one at a time, by a race. All the candidates are tried on a little of what is
still unexplained, the best of them on more, and the last few on everything. The rare mistakes run
only when the best usual one leaves over half unexplained. After each race, a mistake that is no
longer needed is dropped. The search ends when a new mistake gains too little.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Protocol

from oracle import suite
from oracle.compiled import FAULTS
from oracle.mistakes import Mistake, listed, rules_for
from oracle.rules import NotModelled, Rules

Fit = tuple[Mistake, ...]
Loss = Callable[[Rules], float]  # 0 where the rules account for all of it.

MOST_PARTS, RARE_RACES = 5, 3
SURVIVORS = 240, 40, 10  # After each heat, of those that gain at least half as much as the best.
LEAST_GAIN = 0.05  # The share of the loss that a new mistake must remove.
RIVALS = 8


class Evidence(Protocol):
    def loss(self, rules: Rules) -> float: ...

    def heats(self, rules: Rules) -> Sequence[Loss]:
        """Quicker losses, on ever more of what these rules leave unexplained."""

    def suspects(self, rules: Rules) -> Iterable[Mistake]:
        """Candidates that are in no list."""


@cache
def usual() -> Fit:
    """Likeliest first: of two that fit alike, the earlier is named."""
    data = suite.load()
    return *(each.mistakes[0] for each in data.behaviours), *data.harmless, *listed("usual")


def without(fit: Fit, mistake: Mistake) -> Fit:
    return tuple(each for each in fit if each != mistake)


def _race(
    rules: Rules, candidates: Iterable[Mistake], evidence: Evidence, stop: Callable[[], bool]
) -> dict[Mistake, float]:
    """The loss that each finalist leaves, in the order of the candidates."""
    losses = dict.fromkeys(candidates, 0.0)
    for heat, survivors in zip(
        [*evidence.heats(rules), evidence.loss], [*SURVIVORS, RIVALS], strict=True
    ):
        if len(losses) <= survivors and heat != evidence.loss:
            continue
        before, after = heat(rules), {}
        for mistake in losses:
            if stop():
                break
            with suppress(NotModelled):
                if (loss := heat(mistake.apply(rules))) < before:
                    after[mistake] = loss
        enough = (before + min(after.values(), default=0)) / 2 if after else 0
        best = set(
            sorted((each for each in after if after[each] <= enough), key=after.__getitem__)[
                :survivors
            ]
        )
        losses = {mistake: loss for mistake, loss in after.items() if mistake in best}
    return losses


def _pruned(fit: Fit, new: Mistake, loss: float, evidence: Evidence) -> Fit:
    for mistake in fit:
        if evidence.loss(rules_for(*without(fit, mistake), new, lanes=True)) <= loss:
            fit = without(fit, mistake)
    return *fit, new


def search(
    evidence: Evidence, stop: Callable[[], bool], start: Fit = (), rare_races: int = RARE_RACES
) -> list[Fit]:
    """The best fit that was found, and then its rivals, which differ in their last mistake."""
    fits, loss = [start], evidence.loss(rules_for(*start, lanes=True))
    while loss and len(fit := fits[0]) < MOST_PARTS:
        rules = rules_for(*fit, lanes=True)
        left = _race(rules, usual(), evidence, stop)
        # Beside a fault of the search, each candidate would take a slow simulation.
        if min(left.values(), default=loss) > loss / 2 and rare_races and not rules.search & FAULTS:
            rare_races -= 1
            suspects = _race(rules, evidence.suspects(rules), evidence, stop)
            left |= _race(rules, listed("rare"), evidence, stop) | suspects
        # A fault of the search makes every later race slow, so it must earn its place.
        left = {m: each for m, each in left.items() if each <= loss / 2 or m.family != "searches"}
        if min(left.values(), default=loss) > (1 - LEAST_GAIN) * loss:
            break
        loss = min(left.values())
        fits = [_pruned(fit, mistake, loss, evidence) for mistake in left if left[mistake] == loss]
        fits.sort(key=len)
        loss = evidence.loss(rules_for(*fits[0], lanes=True))
    return fits
