"""Compute all 9,765,625 answers at once, under any rules but a faulty search.

Positions are listed layer by layer. Then, going backwards, each position gets one row: its best
score for every way that the remaining dice can fall. The start's row is the table.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracle.arrays import Indexes, Moves, Table
from oracle.dice import FACES, LENGTH, Dice, dice_at
from oracle.rules import RULES, Rules

STUCK = -10_000  # The value of a play that cannot go on: no ten scores lift it above zero.
_computing = Lock()


class Layer(NamedTuple):
    """The moves for one turn. An illegal choice leads to row -1."""

    positions: Indexes  # Before the die.
    rows: Indexes  # By [choice, position, die]: where it leads among the positions that follow.
    scores: Table
    following: int


def layers(rules: Rules) -> Iterator[Layer]:
    moves = Moves(rules)
    distinct = np.zeros(1, np.int64)
    for _ in range(rules.dice_used):
        before, faces = distinct, np.tile(FACES, len(distinct))
        keys, scores = moves.choices(np.repeat(distinct, len(FACES)), faces)
        legal = keys >= 0
        distinct, keys[legal] = np.unique(keys[legal], return_inverse=True)
        shape = len(keys), -1, len(FACES)
        yield Layer(before, keys.reshape(shape), scores.reshape(shape), len(distinct))


def backwards(steps: Sequence[Layer]) -> Iterator[Table]:
    """Yield the best scores by [position, index of the remaining dice], last layer first."""
    values = np.zeros((steps[-1].following + 1, 5 ** (LENGTH - len(steps))), np.int16)
    values[-1] = STUCK
    yield values
    for _, rows, scores, _ in reversed(steps):
        count, width = rows.shape[1], values.shape[1]
        best = np.full((count + 1, len(FACES), width), STUCK, np.int16)
        if width < 1000:
            for row, score in zip(rows, scores, strict=True):
                np.maximum(best[:-1], values[row] + score[:, :, None], out=best[:-1])
        else:
            # Rows are long and few here, so a loop over the legal moves copies far less.
            for choice, position, die in zip(*np.nonzero(rows >= 0), strict=True):
                reached = values[rows[choice, position, die]] + scores[choice, position, die]
                np.maximum(best[position, die], reached, out=best[position, die])
        values = best.reshape(count + 1, -1)
        yield values


def all_answers(rules: Rules) -> Table:
    """Return the answer for every input, by index."""
    (values,) = deque(backwards(list(layers(rules))), maxlen=1)
    table: Table = np.maximum(values[0], 0)
    return table


@cache
def _right_answers() -> Table:
    table = all_answers(RULES)
    table.flags.writeable = False
    return table


def right_answers() -> Table:
    with _computing:  # Or each solver's thread would compute a table of its own.
        return _right_answers()


def simplest(chosen: NDArray[np.bool_]) -> Dice:
    """Return the simplest of the inputs that are marked in a mask over all inputs."""
    sums = np.zeros(1, np.uint8)
    for _ in range(LENGTH):
        sums = np.add.outer(np.array(FACES, np.uint8), sums).ravel()
    sums[~chosen] = 255
    return dice_at(int(sums.argmin()))
