"""Fresh inputs on which a fit could be shown false."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from oracle import suite
from oracle.arrays import Table
from oracle.compiled import FAULTS, answers
from oracle.dice import FACES, LENGTH, Dice, dice_at
from oracle.mistakes import rules_for
from oracle.rules import RULES
from oracle.table import all_answers, right_answers, simplest
from yutnori.explaining.fitting import Fit

FRESH = 30  # Inputs where a fit is wrong, and as many where it is right.
APART = 4  # Inputs where it differs from each rival.


def neighbours(inputs: Iterable[Dice]) -> Iterator[Dice]:
    """With one die changed, or two swapped."""
    for dice in inputs:
        for i in reversed(range(LENGTH)):
            yield from ((*dice[:i], face, *dice[i + 1 :]) for face in FACES if face != dice[i])
            if i and dice[i - 1] != dice[i]:
                yield *dice[: i - 1], dice[i], dice[i - 1], *dice[i + 1 :]


class Trials:
    """Chooses the inputs for one fit."""

    def __init__(self, fit: Fit, done: Collection[Dice], wrong: Sequence[Dice], seed: int) -> None:
        self.fit, self.done, self.chance = fit, done, random.Random(seed)
        rules, data = rules_for(*fit), suite.load()
        # All the answers, unless the search is faulty: that takes too long to simulate.
        self.table = table_of(fit)
        near = [*neighbours(self.chance.sample(wrong, min(len(wrong), 10))), *data.wide]
        pool = [dice for dice in dict.fromkeys(near) if dice not in done]
        self.pool = self.chance.sample(pool, min(len(pool), 100 if rules.search & FAULTS else 1000))
        self.answers = answers(self.pool, rules)

    def _from_table(self, chosen: np.ndarray, count: int) -> list[Dice]:
        indexes = np.flatnonzero(chosen)
        picked = self.chance.sample(range(len(indexes)), min(len(indexes), count + len(self.done)))
        fresh = (dice for i in picked if (dice := dice_at(int(indexes[i]))) not in self.done)
        return list(islice(fresh, count))

    def _from_pool(self, chosen: np.ndarray, count: int) -> list[Dice]:
        return [self.pool[i] for i in np.flatnonzero(chosen)[:count]]

    def against_the_rules(self) -> list[Dice]:
        """Its simplest wrong input, then wrong and right ones in turn."""
        differs = self.answers != answers(self.pool, RULES)
        first, wrong = [], self._from_pool(differs, FRESH)
        if self.table is not None and (is_wrong := self.table != right_answers()).any():
            first, wrong = [simplest(is_wrong)], self._from_table(is_wrong, FRESH)
        right = self._from_pool(~differs, FRESH)
        return [*first, *(each[i] for i in range(FRESH) for each in (wrong, right) if each[i:])]

    def against(self, rival: Fit) -> list[Dice] | None:
        """Inputs on which the two differ. None if no input at all can tell them apart."""
        if apart := self._from_pool(self.answers != answers(self.pool, rules_for(*rival)), APART):
            return apart
        if self.table is None or (theirs := table_of(rival)) is None:
            return []
        differs = self.table != theirs
        return self._from_table(differs, APART) if differs.any() else None


@lru_cache(maxsize=2)
def table_of(fit: Fit) -> Table | None:
    rules = rules_for(*fit)
    return None if rules.search else all_answers(rules)


def witnesses(fit: Fit) -> list[Dice]:
    """The simplest input on which these mistakes change the answer, and the last."""
    table = table_of(fit)
    if table is None or not (wrong := table != right_answers()).any():
        return []
    return [simplest(wrong), dice_at(int(np.flatnonzero(wrong)[-1]))]
