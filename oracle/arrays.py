"""The rules as NumPy arrays, to move in many positions at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from oracle.board import START
from oracle.dice import FACES, Dice
from oracle.rules import Rules

Table = NDArray[np.int16]
Indexes = NDArray[np.int64]


class Moves:
    """A position is a key: its sorted squares as the digits of one number. The first one is 0."""

    def __init__(self, rules: Rules) -> None:
        squares = list(dict.fromkeys([START, *(square for square, _ in rules.options)]))
        code = {square: i for i, square in enumerate(squares)}
        self.base = len(squares)
        self.places = [self.base**piece for piece in range(rules.pieces)]
        shape = max(map(len, rules.options.values())), self.base * len(FACES)
        self.to = np.full(shape, -1, np.int16)
        self.score = np.zeros(shape, np.int16)
        self.blocks = np.zeros((*shape, self.base), bool)
        for (square, die), options in rules.options.items():
            entry = code[square] * len(FACES) + die - 1
            for i, option in enumerate(options):
                self.to[i, entry], self.score[i, entry] = code[option.to], option.score
                for blocker in option.blockers:
                    self.blocks[i, entry, code[blocker]] = True
        self.passes = np.array(
            [[rules.allows_pass(each, blocked) for blocked in (False, True)] for each in squares]
        )

    def choices(self, positions: Indexes, dice: Indexes) -> tuple[Indexes, Table]:
        """By [choice, row]: the position that follows, or -1 if not legal, and the score."""
        pieces = [(positions // place % self.base).astype(np.int16) for place in self.places]
        keys, scores = [], []
        passing = np.zeros(len(positions), bool)
        for i, square in enumerate(pieces):
            others = pieces[:i] + pieces[i + 1 :]
            entry = dice - 1 + square * len(FACES)
            # Two pieces on one square are one choice.
            first = square != pieces[i - 1] if i else True
            blocked = np.ones_like(passing)
            for to, score, blocks in zip(self.to, self.score, self.blocks, strict=True):
                carried = to[entry]
                legal = carried >= 0
                key = np.zeros_like(positions)
                for place, other in zip(self.places, others, strict=False):
                    legal &= ~blocks.take(entry * self.base + other)
                    key += np.int64(place) * np.minimum(carried, other)
                    carried = np.maximum(carried, other)
                blocked &= ~legal
                keys.append(np.where(legal & first, key + np.int64(self.places[-1]) * carried, -1))
                scores.append(score[entry])
            if self.passes.any():
                passing |= self.passes[square, blocked.astype(np.int8)]
        if passing.any():
            keys.append(np.where(passing, positions, -1))
            scores.append(np.zeros(len(positions), np.int16))
        return np.stack(keys), np.stack(scores)


def answers(inputs: Sequence[Dice], rules: Rules) -> Table:
    """The answers for some hundreds of inputs: faster than a search each, or than the table."""
    moves = Moves(rules)
    span = moves.base**rules.pieces
    dice = np.array(inputs, np.int64)
    owners = np.arange(len(inputs))
    positions, totals = np.zeros_like(owners), np.zeros_like(owners)
    for turn in range(rules.dice_used):
        keys, scores = moves.choices(positions, dice[owners, turn])
        # One sort by (input, position, total) leaves each position's best total last in its run.
        packed = np.sort((((owners * span + keys) << 12) + totals + scores)[keys >= 0])
        packed = packed[np.diff(packed >> 12, append=-1) != 0]
        (owners, positions), totals = np.divmod(packed >> 12, span), packed & 4095
    best = np.zeros(len(inputs), np.int16)
    np.maximum.at(best, owners, totals.astype(np.int16))
    return best
