"""The committed data: the suite, and every known mistake's answers on the core inputs.

`python -m tools.rebuild` writes it.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from oracle.dice import SAMPLES, Dice
from oracle.mistakes import SEEN, Mistake

DATA = Path(__file__).with_name("suite.json")
REVEALING = DATA.with_name("revealing.txt")


@dataclass(frozen=True, eq=False)
class Behaviour:
    """The mistakes that give the same answers as each other on all inputs, likeliest first."""

    mistakes: tuple[Mistake, ...]
    wrong_inputs: int
    wrong_answers: Mapping[Dice, int]  # Among the samples and the core inputs.


@dataclass(frozen=True)
class Suite:
    core: tuple[Dice, ...]  # The core inputs, which expose every known mistake.
    wide: tuple[Dice, ...]  # The extra inputs, which expose the remaining false and missed blocks.
    by_lane: tuple[Dice, ...]  # The last of `wide`: for false blocks that depend on a piece's lane.
    atoms: Mapping[str, int]  # How many such blocks change an answer, by kind.
    behaviours: tuple[Behaviour, ...]
    harmless: tuple[Mistake, ...]  # The known mistakes that change no answer.
    fingerprint: str

    @property
    def inputs(self) -> tuple[Dice, ...]:
        return self.core + self.wide

    @property
    def harmful(self) -> int:
        return sum(len(behaviour.mistakes) for behaviour in self.behaviours)


def _dice(digits: str) -> Dice:
    return tuple(map(int, digits))


@cache
def load() -> Suite:
    data = json.loads(DATA.read_bytes())
    core, wide, by_lane = (tuple(map(_dice, data[tier])) for tier in ("core", "wide", "by_lane"))
    known = SAMPLES + core
    behaviours = tuple(
        Behaviour(
            tuple(map(Mistake.parse, row["mistakes"])),
            row["wrong_inputs"],
            {known[at]: answer for at, answer in zip(row["at"], row["answers"], strict=True)},
        )
        for row in data["behaviours"]
    )
    harmless = tuple(map(Mistake.parse, data["harmless"]))
    return Suite(
        core, wide + by_lane, by_lane, data["atoms"], behaviours, harmless, data["fingerprint"]
    )


@cache
def revealing() -> tuple[Dice, ...]:
    """Return a few inputs whose traces give each known mistake a departure or a wrong answer."""
    return tuple(map(_dice, REVEALING.read_text().split()))


def cover(behaviours: Sequence[Behaviour]) -> list[Dice]:
    """Return a few core inputs that together expose all of these behaviours, chosen greedily."""
    core, chosen = load().core, []
    while behaviours:
        gain: Counter[Dice] = Counter()
        for behaviour in behaviours:
            # One kind that students are known to make outweighs a hundred that they might.
            worth = 100 if behaviour.mistakes[0] in SEEN else len(behaviour.mistakes)
            gain.update(dict.fromkeys(behaviour.wrong_answers, worth))
        best = max(core, key=gain.__getitem__)
        chosen.append(best)
        behaviours = [other for other in behaviours if best not in other.wrong_answers]
    return chosen


def best(size: int) -> list[Dice]:
    """Return the inputs to run when there is time for only `size` of them."""
    return list(dict.fromkeys([*cover(load().behaviours), *load().inputs]))[:size]
