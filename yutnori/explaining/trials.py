"""Choose new inputs that could refute a fit."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from oracle import suite
from oracle.arrays import Table
from oracle.compiled import answers
from oracle.dice import FACES, LENGTH, Dice, dice_at
from oracle.mistakes import Fit, rules_for
from oracle.table import all_answers, right_answers, simplest
from yutnori.explaining.evidence import Evidence

POOL = 1000  # Inputs on which two fits are compared, before their whole tables are.
SIMULATED = 100  # The same for a faulty search, which is slow to simulate and has no table.


def neighbours(inputs: Iterable[Dice]) -> Iterator[Dice]:
    """Yield each input with one die changed, or two swapped."""
    for dice in inputs:
        for i in reversed(range(LENGTH)):
            yield from ((*dice[:i], face, *dice[i + 1 :]) for face in FACES if face != dice[i])
            if i and dice[i - 1] != dice[i]:
                yield *dice[: i - 1], dice[i], dice[i - 1], *dice[i + 1 :]


@lru_cache(maxsize=4)
def table_of(fit: Fit) -> Table | None:
    rules = rules_for(*fit)
    if rules.search:
        return None
    return all_answers(rules) if fit else right_answers()


def witnesses(fit: Fit) -> list[Dice]:
    """Return the simplest input on which these mistakes change the answer, and the last."""
    table = table_of(fit)
    if table is None:
        return []
    wrong = table != right_answers()
    if not wrong.any():
        return []
    return [simplest(wrong), dice_at(int(np.flatnonzero(wrong)[-1]))]


def pool_for(evidence: Evidence) -> list[Dice]:
    """Return inputs that were not run, near the wrong answers and from the suite."""
    near = dict.fromkeys([*neighbours(evidence.misses(())[:10]), *suite.load().wide])
    fresh = [dice for dice in near if dice not in evidence.answers]
    return random.Random(0).sample(fresh, min(len(fresh), POOL))


def apart(fit: Fit, other: Fit, pool: Sequence[Dice], count: int) -> list[Dice] | None:
    """Return some inputs on which two fits differ, or None if they agree on every input."""
    one, another = rules_for(*fit), rules_for(*other)
    pool = pool[:SIMULATED] if one.search or another.search else pool
    differs = answers(pool, one) != answers(pool, another)
    found = [pool[i] for i in np.flatnonzero(differs)[:count]]
    if len(found) == count or one.search or another.search:
        return found
    ours, theirs = table_of(fit), table_of(other)
    indexes = np.flatnonzero(ours != theirs)
    spread = (dice_at(int(index)) for index in indexes[:: len(indexes) // count + 1])
    return [*found, *islice(spread, count - len(found))] or None
