"""All 9,765,625 answers at once, under any rules.

Positions are listed layer by layer. Then, going backwards, each position gets one row: its best
score for every way that the remaining dice can fall. The start's row is the table.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from oracle.board import START
from oracle.dice import FACES, INPUTS, LENGTH, Dice, dice_at
from oracle.rules import RULES, Rules

Table = NDArray[np.int16]
Indexes = NDArray[np.int64]

STUCK = -10_000  # The value of a play that cannot go on: no ten scores lift it above zero.


class _Moves:
    """The rules as arrays, indexed by [option, square, die]."""

    def __init__(self, rules: Rules) -> None:
        squares = list(dict.fromkeys([START, *(square for square, _ in rules.options)]))
        code = {square: i for i, square in enumerate(squares)}
        shape = max(map(len, rules.options.values())), len(squares), len(FACES)
        self.base = len(squares)
        self.to = np.full(shape, -1, np.int8)
        self.score = np.zeros(shape, np.int16)
        self.blocks = np.zeros((*shape[:2], len(squares), len(FACES)), bool)
        for (square, die), options in rules.options.items():
            for i, option in enumerate(options):
                self.to[i, code[square], die - 1] = code[option.to]
                self.score[i, code[square], die - 1] = option.score
                for blocker in option.blockers:
                    self.blocks[i, code[square], code[blocker], die - 1] = True
        self.passes = np.array(
            [[rules.allows_pass(square, blocked) for blocked in (False, True)] for square in squares]
        )

    def choices(self, positions: Indexes) -> Iterator[tuple[Indexes, Table]]:
        """Each choice as two [position, die] arrays: the next position's key or -1, and score."""
        count, pieces = positions.shape
        places = self.base ** np.arange(pieces)
        passing = np.zeros((count, len(FACES)), bool)
        for piece in range(pieces):
            square, others = positions[:, piece], np.delete(positions, piece, axis=1)
            blocked = np.ones_like(passing)
            for option in range(len(self.to)):
                to = self.to[option, square]
                legal = (to >= 0) & ~self.blocks[option, square[:, None], others].any(axis=1)
                blocked &= ~legal
                # Insert the moved piece among the others, which are sorted already.
                key, carried = np.zeros(to.shape, np.int64), to.astype(np.int64)
                for place, other in zip(places, others.T[:, :, None], strict=False):
                    key += place * np.minimum(carried, other)
                    carried = np.maximum(carried, other)
                yield np.where(legal, key + places[-1] * carried, -1), self.score[option, square]
            passing |= self.passes[square[:, None], blocked.astype(np.int8)]
        if passing.any():
            stay = (positions @ places)[:, None]
            yield np.where(passing, stay, -1), np.zeros(passing.shape, np.int16)


def layers(rules: Rules) -> Iterator[tuple[Indexes, Table, int]]:
    """Per die: where each [choice, position, die] leads, its score, and how many positions follow.

    A choice that is not legal leads to row -1.
    """
    moves = _Moves(rules)
    positions = np.zeros((1, rules.pieces), np.int64)
    for _ in range(rules.dice_used):
        keys, scores = map(np.stack, zip(*moves.choices(positions), strict=True))
        legal = keys >= 0
        distinct, keys[legal] = np.unique(keys[legal], return_inverse=True)
        yield keys, scores, len(distinct)
        positions = distinct[:, None] // moves.base ** np.arange(rules.pieces) % moves.base


def all_answers(rules: Rules) -> Table:
    """The answer for every input, by index."""
    steps = list(layers(rules))
    values = np.zeros((steps[-1][2] + 1, 5 ** (LENGTH - rules.dice_used)), np.int16)
    values[-1] = STUCK
    for rows, scores, _ in reversed(steps):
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
    table: Table = np.maximum(values[0], 0)
    return table


@cache
def right_answers() -> Table:
    table = all_answers(RULES)
    table.flags.writeable = False
    return table


def simplest(chosen: NDArray[np.bool_]) -> Dice:
    """The simplest of the inputs that are marked in an array over all of them."""
    assert len(chosen) == INPUTS
    sums = np.zeros(1, np.uint8)
    for _ in range(LENGTH):
        sums = np.add.outer(np.array(FACES, np.uint8), sums).ravel()
    sums[~chosen] = 255
    return dice_at(int(sums.argmin()))
