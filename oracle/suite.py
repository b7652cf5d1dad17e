"""The committed data: the suite, and what every mistake answers on it.

`python -m oracle.rebuild` writes it.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from oracle.dice import SAMPLES, Dice

DATA = Path(__file__).with_name("suite.json")


@dataclass(frozen=True, eq=False)
class Behaviour:
    """The mistakes that give the same answers as each other on all inputs, likeliest first."""

    mistakes: tuple[str, ...]
    families: tuple[str, ...]  # One per mistake.
    wrong_inputs: int
    wrong_answers: Mapping[Dice, int]  # Among the samples and the suite.
    separators: Mapping[Dice, int]  # Inputs on which it differs from rivals that look alike there.


@dataclass(frozen=True)
class Suite:
    inputs: tuple[Dice, ...]
    behaviours: tuple[Behaviour, ...]
    harmless: Mapping[str, str]  # The mistakes that change no answer, with their families.
    fingerprint: str


def _dice(digits: str) -> Dice:
    return tuple(map(int, digits))


@cache
def load() -> Suite:
    data = json.loads(DATA.read_bytes())
    inputs = tuple(map(_dice, data["inputs"]))
    known = SAMPLES + inputs
    behaviours = tuple(
        Behaviour(
            tuple(row["mistakes"]),
            tuple(row["mistakes"].values()),
            row["wrong_inputs"],
            {known[at]: answer for at, answer in zip(row["at"], row["answers"], strict=True)},
            {_dice(digits): answer for digits, answer in row["separators"].items()},
        )
        for row in data["behaviours"]
    )
    return Suite(inputs, behaviours, data["harmless"], data["fingerprint"])


def cover(behaviours: Sequence[Behaviour]) -> list[Dice]:
    """A few inputs of the suite that expose all of these."""
    suite, chosen = load().inputs, []
    while behaviours:
        gain = Counter(dice for each in behaviours for dice in each.wrong_answers)
        best = max(suite, key=gain.__getitem__)
        chosen.append(best)
        behaviours = [each for each in behaviours if best not in each.wrong_answers]
    return chosen
