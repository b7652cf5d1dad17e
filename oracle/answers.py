"""The right answer to any one input, at a third of the cost of the table of all answers.

The first dice are played forwards. For the rest, each position that they reach has its row of the
table's backward pass.
"""

from functools import cache
from itertools import islice
from threading import Lock

import numpy as np

from oracle.arrays import Indexes, Table
from oracle.dice import LENGTH, Dice, index_of
from oracle.rules import RULES
from oracle.table import Layer, backwards, layers

OPENING = 4  # Dice. With one fewer, the rows would take 13 MB and not 8.
_computing = Lock()


@cache
def _first_layers() -> list[Layer]:
    return list(islice(layers(RULES), OPENING))


@cache
def endings() -> Table:
    """Return the best score of the remaining dice, by [position after the opening, their index]."""
    return next(islice(backwards(list(layers(RULES))), LENGTH - OPENING, None))


@cache
def openings(dice: Dice) -> tuple[Indexes, Table]:
    """Return the position and the total that each legal play of these first dice ends with."""
    positions, totals = np.zeros(1, np.int64), np.zeros(1, np.int16)
    for layer, die in zip(_first_layers(), dice, strict=True):
        reached = layer.rows[:, positions, die - 1]
        scored = totals + layer.scores[:, positions, die - 1]
        is_legal = reached >= 0
        positions, totals = reached[is_legal], scored[is_legal]
    return positions, totals


def right_answer(dice: Dice) -> int:
    with _computing:  # Or each solver's thread would compute the rows for itself.
        rows = endings()
    positions, totals = openings(dice[:OPENING])
    return int((totals + rows[positions, index_of(dice[OPENING:])]).max())
