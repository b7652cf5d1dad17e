"""The plays that a program tried on one input, and how they depart from some rules.

A play is known by a *key*. It is packed like a code, from its last gain and the *node* from
which that move was made. Most often the key is the play's code, and is itself the node that it
leads to. In a layered search a node is only a turn and a total.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oracle.dice import Dice
from oracle.jit import Ints
from oracle.packing import joined, last_gain, parent
from oracle.plays import CODE, GAIN, TOTAL, TURN, among, codes, every_play, scoring
from oracle.rules import RULES, Rules
from yutnori.explaining.tracing.orders import Values

UNKNOWN = -1  # In place of a key.
TOTALS = 1024  # A total lies below this, even under wrong rules.
NOISE = 0.02  # A trace knows plays only by their gains, and may misread this share of them.
PRUNING = 0.1  # A program prunes if it cuts off this share of the legal plays that it scores.


def layered_key(turn: Ints | Values, total: Ints | Values, gain: Ints | Values) -> Ints:
    node = (turn.astype(np.int64) - 1) * TOTALS + total - gain
    return np.where((gain >= 0) & (node >= 0), joined(node, gain.astype(np.int64)), UNKNOWN)


@dataclass(frozen=True, eq=False)
class TracedPlays:
    dice: Dice
    scored: Ints  # The keys of the moves that it added up.
    tried: Ints  # Those of them that led to a comparison with the best.
    best: int
    moves: Ints  # In order, each as the key of the play that it is then in.
    layered: bool = False
    best_sites: tuple[int, ...] = ()  # Where a play is compared with the best.
    move_sites: tuple[int, ...] = ()
    events: int = 0

    def keys(self, rows: Ints) -> Ints:
        """Return the keys of rows from `every_play`."""
        if not self.layered:
            return rows[:, CODE]
        return layered_key(rows[:, TURN], rows[:, TOTAL], rows[:, GAIN])

    def ends(self, keys: Ints) -> Ints:
        """Return the nodes that these moves lead to."""
        if not self.layered:
            return keys
        return parent(keys) + TOTALS + last_gain(keys)

    @cached_property
    def cut_off(self) -> Ints:
        """Return the plays that the program scored but never continued."""
        return self.scored[~among(self.ends(self.scored), parent(self.scored))]

    @cached_property
    def prunes(self) -> bool:
        """Return whether the program prunes. If so, a missed play is no sign of a wrong rule."""
        rows = every_play(self.dice, RULES)
        going_on = self.scored[among(self.scored, parent(rows[rows[:, TURN] < 9, CODE]))]
        return self.layered or among(going_on, self.cut_off).sum() > PRUNING * len(going_on)

    @cached_property
    def never_goes_back(self) -> bool:
        """Return whether each move is made from a play at least as long as the one before."""
        return bool((np.diff(parent(self.moves[self.moves > 0])) >= 0).all())

    def departures(self, rules: Rules) -> tuple[Ints, Ints]:
        """Return the keys that are illegal, and those that are missed."""
        if self.layered:
            rows = every_play(self.dice, rules)
            legal, complete = scoring(rows, self.keys(rows))
        else:
            legal, complete = codes(self.dice, rules)
        return np.setdiff1d(self.tried, legal, True), np.setdiff1d(complete, self.tried, True)

    def shortest(self, keys: Ints) -> Ints:
        """Return the keys that do not continue another of these keys, the shortest first."""
        return keys[~among(parent(keys), self.ends(keys))]
