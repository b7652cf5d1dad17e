"""A solver's answers as evidence: how near do some rules come to them?"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from oracle.board import COPIES, START, Square, real
from oracle.compiled import answers
from oracle.dice import Dice
from oracle.mistakes import Mistake, rules_for
from oracle.rules import Play, Rules
from oracle.search import best_play
from yutnori.explaining.fitting import Fit, Loss

HEATS = (4, 0), (10, 6), (28, 20)  # Unexplained inputs, and explained ones that must stay so.
WRONG, RIGHT = 110, 50  # The inputs on which fits are ranked.


def misses(fit: Fit, given: Mapping[Dice, int]) -> list[Dice]:
    """A program with no complete play may answer with any number up to 0."""
    theirs = answers(list(given), rules_for(*fit)).tolist()
    return [dice for dice, got in zip(given, theirs, strict=True) if got != max(given[dice], 0)]


def _in_each_lane(square: Square) -> list[str]:
    return [square, *(copy for copy in COPIES if real(copy) == square)]


def false_blocks(play: Play) -> Iterator[Mistake]:
    """The single ones that would refuse a move of this play."""
    squares: dict[int, str] = {}
    for move in play:
        squares.pop(move.piece, None)
        standing = [name for at in (*squares.values(), START) for name in _in_each_lane(at)]
        for params in product(_in_each_lane(move.origin), [move.die], standing):
            yield Mistake("entry-blocked", params)
        squares[move.piece] = move.to


class Answers:
    def __init__(
        self, given: Mapping[Dice, int], right: Callable[[Dice], int], first: Sequence[Dice] = ()
    ) -> None:
        """It takes a sample of the answers, which holds the `first` ones."""
        self._given = {dice: max(answer, 0) for dice, answer in given.items()}
        inputs = random.Random(0).sample(list(given), len(given))
        wrong = [dice for dice in inputs if given[dice] != right(dice)]
        rest = [dice for dice in inputs if given[dice] == right(dice)]
        self._sample = list(dict.fromkeys([*first, *wrong[:WRONG], *rest[:RIGHT]]))

    def _off(self, inputs: Sequence[Dice], rules: Rules) -> dict[Dice, int]:
        theirs = answers(inputs, rules).tolist()
        return {dice: got - self._given[dice] for dice, got in zip(inputs, theirs, strict=True)}

    def _loss(self, inputs: Sequence[Dice], rules: Rules) -> float:
        """Being exact counts most, but being nearer counts too, for when faults overlap."""
        off = np.abs(list(self._off(inputs, rules).values()))
        return round(float(((off != 0) + np.log2(1 + off) / 3).sum()), 6)

    def loss(self, rules: Rules) -> float:
        return self._loss(self._sample, rules)

    def heats(self, rules: Rules) -> list[Loss]:
        off = self._off(self._sample, rules)
        unexplained = [dice for dice in off if off[dice]]
        explained = [dice for dice in off if not off[dice]]
        return [partial(self._loss, unexplained[:a] + explained[:b]) for a, b in HEATS]

    def suspects(self, rules: Rules) -> Iterator[Mistake]:
        off = self._off(self._sample, rules)
        for dice in [dice for dice in off if off[dice] > 0][:3]:
            yield from false_blocks(best_play(dice, replace(rules, search=0)))
