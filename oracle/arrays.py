"""The rules as NumPy arrays, to move in many positions at once."""

import numpy as np
from numpy.typing import NDArray

from oracle.board import START
from oracle.dice import FACES
from oracle.rules import Rules

Table = NDArray[np.int16]
Indexes = NDArray[np.int64]


class Moves:
    """The moves under some rules, applied to many positions at once.

    A position is a key: its sorted squares as the digits of one number. The start position is 0.
    """

    def __init__(self, rules: Rules) -> None:
        rules.ensure_every_play_is_tried()
        self.squares = squares = list(
            dict.fromkeys([START, *(square for square, _ in rules.options)])
        )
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
            [
                [rules.allows_pass(square, blocked) for blocked in (False, True)]
                for square in squares
            ]
        )
        self.pass_scores = np.array([rules.pass_score(square) for square in squares], np.int16)

    def pieces(self, positions: Indexes) -> list[Table]:
        """Return the code of each piece's square, by [piece, row]."""
        return [(positions // place % self.base).astype(np.int16) for place in self.places]

    def choices(self, positions: Indexes, dice: Indexes) -> tuple[Indexes, Table]:
        """Return the next position (-1 if illegal) and the score, by [choice, row]."""
        pieces = self.pieces(positions)
        keys, scores = [], []
        passing = np.full(len(positions), -1, np.int16)  # The score of the best pass, if any.
        for i, square in enumerate(pieces):
            others = pieces[:i] + pieces[i + 1 :]
            entry = dice - 1 + square * len(FACES)
            # Two pieces on one square are one choice.
            first = square != pieces[i - 1] if i else True
            blocked = np.ones(len(positions), bool)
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
                allowed = self.passes[square, blocked.astype(np.int8)]
                passing = np.maximum(passing, np.where(allowed, self.pass_scores[square], -1))
        if (passing >= 0).any():
            keys.append(np.where(passing >= 0, positions, -1))
            scores.append(np.maximum(passing, 0))
        return np.stack(keys), np.stack(scores)
