"""A solver's traces as evidence: how near do some rules come to the plays that it tried?"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from oracle.compiled import Ints
from oracle.dice import Dice
from oracle.mistakes import Mistake, rules_for
from oracle.plays import CODE, TURN, allowed, every_play, play_at
from oracle.rules import RULES, Rules
from yutnori.explaining.answers import false_blocks
from yutnori.explaining.fitting import Fit, Loss, without
from yutnori.tracing.traces import Trace

FIRST = 6  # Departures in the first heat, of each kind.
SURE = 20  # Departures that a mistake must account for, to be named beside ones that none does.
PRUNING = 0.1  # A program prunes if it cuts off this share of the legal plays that it scores.


def prunes(trace: Trace) -> bool:
    """Then a missed play is no sign of a wrong rule."""
    rows = every_play(trace.dice, RULES)
    going_on = np.intersect1d(trace.scored, rows[rows[:, TURN] < 9, CODE] >> 6)
    return trace.layered or np.isin(going_on, trace.cut_off).sum() > PRUNING * len(going_on)


class Plays:
    def __init__(self, traces: Sequence[Trace]) -> None:
        self.traces = traces
        self.prunes = prunes(traces[0])

    def _loss(self, traces: Sequence[Trace], rules: Rules) -> float:
        """With pruning, missed plays only part rules that leave as many illegal ones."""
        illegal, missed = np.sum([[*map(len, each.departures(rules))] for each in traces], axis=0)
        if self.prunes:
            return float(illegal + missed / 1e7 * bool(illegal))
        return float(3 * illegal + missed)

    def loss(self, rules: Rules) -> float:
        return self._loss(self.traces, rules)

    def _worst_first(self, rules: Rules) -> list[Trace]:
        return sorted(self.traces, key=lambda trace: -self._loss([trace], rules))

    def heats(self, rules: Rules) -> list[Loss]:
        traces = self._worst_first(rules)
        facts = []
        for trace in traces[:3]:
            illegal, missed = map(trace.shortest, trace.departures(rules))
            facts += [(trace.dice, key, 1) for key in _spread(illegal)]
            facts += [(trace.dice, key, 0) for key in _spread(missed) if not self.prunes]
            facts += [(trace.dice, key, 1) for key in _spread(trace.tried)]
        inputs, codes, tried = map(np.array, zip(*facts, strict=True))
        return [
            lambda rules: float((allowed(inputs, codes, rules) != tried).sum()),
            partial(self._loss, traces[:1]),
            partial(self._loss, traces[:3]),
        ]

    def sure_of(self, fit: Fit) -> Fit:
        """The mistakes that account for a good share of the departures, and bring hardly any."""

        def departing(some: Fit) -> set[tuple[Dice, int]]:
            rules = rules_for(*some, lanes=True)
            found = ((each.dice, each.departures(rules)[: 2 - self.prunes]) for each in self.traces)
            return {(dice, key) for dice, both in found for keys in both for key in keys.tolist()}

        left, sure = departing(fit), []
        tried = sum(len(each.tried) for each in self.traces)
        for mistake in fit:
            before = departing(without(fit, mistake))
            gone, brought = len(before - left), len(left - before)
            if gone >= max(SURE, len(before) / 2) and brought <= min(gone, tried) / 100:
                sure.append(mistake)
        return tuple(sure)

    def suspects(self, rules: Rules) -> Iterator[Mistake]:
        trace = self._worst_first(rules)[0]
        for key in _spread(trace.shortest(trace.departures(rules)[1])):
            rows = every_play(trace.dice, rules, key)
            for row in np.flatnonzero(rows[:, CODE] == key)[:4]:
                yield from false_blocks(play_at(rows, row, trace.dice))


def _spread(keys: Ints) -> list[int]:
    """From the shortest on."""
    return [int(key) for key in keys[:: len(keys) // FIRST + 1]]
