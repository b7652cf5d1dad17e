"""Measure how far some rules are from the evidence: by departures, or else by wrong answers."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from oracle.board import START
from oracle.compiled import FAULTS, answers
from oracle.dice import Dice
from oracle.jit import Ints
from oracle.mistakes import Fit, Mistake, listed, rules_for
from oracle.packing import last_gain, parent
from oracle.plays import CODE, TURN, allowed, among, every_play, pieces_at
from oracle.rules import NotModelled, Rules
from oracle.search import best_play
from yutnori.explaining.candidates import Turn, at_work_in, false_blocks, usual
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.fitting import Loss
from yutnori.explaining.tracing.traces import TracedPlays

ILLEGAL = 3  # The weight of an illegal play against a missed one, which may be mere pruning.
SPREAD = 6  # Departures of each kind that are taken from a trace, for candidates and a first heat.
HEATS = (4, 0), (10, 6), (28, 20)  # Unexplained answers, and explained ones that must stay so.
# The answers on which fits are ranked. Each costs a search for every finalist.
WRONG = 110
RIGHT = 50


def _spread(keys: Ints) -> list[int]:
    return [int(key) for key in keys[:: len(keys) // SPREAD + 1]]


class Change(NamedTuple):
    """Counts of departures."""

    before: int
    removed: int
    added: int


class Departures:
    def __init__(self, evidence: Evidence) -> None:
        self.traces = [trace for trace in evidence.traces if not trace.layered]
        self._prunes = evidence.prunes
        self._wrong = Evidence({dice: evidence.scores[dice] for dice in evidence.misses(())[:2]})

    def counted(self, trace: TracedPlays, rules: Rules) -> tuple[Ints, Ints]:
        """Return the illegal plays, and the missed ones unless the program prunes."""
        illegal, missed = trace.departures(rules)
        return illegal, missed[:0] if self._prunes else missed

    def loss(self, rules: Rules, traces: Sequence[TracedPlays] = ()) -> float:
        both = (self.counted(trace, rules) for trace in traces or self.traces)
        return sum(ILLEGAL * len(illegal) + len(missed) for illegal, missed in both)

    def loss_of(self, fit: Fit) -> float:
        """Return the loss of a fit. It is infinite if the fit's plays cannot be computed."""
        with suppress(NotModelled):
            return self.loss(rules_for(*fit, lanes=True))
        return math.inf

    def _worst(self, rules: Rules) -> list[TracedPlays]:
        return sorted(self.traces, key=lambda trace: -self.loss(rules, [trace]))[:3]

    def heats(self, rules: Rules) -> list[Loss]:
        worst, facts = self._worst(rules), []
        for trace in worst:
            illegal, missed = map(trace.shortest, self.counted(trace, rules))
            facts += [(trace.dice, key, True) for key in _spread(illegal) + _spread(trace.tried)]
            facts += [(trace.dice, key, False) for key in _spread(missed)]
        inputs, keys, tried = map(np.array, zip(*facts, strict=True))
        return [
            lambda rules: float((allowed(inputs, keys, rules) != tried).sum()),
            partial(self.loss, traces=worst[:1]),
            partial(self.loss, traces=worst),
        ]

    def _turns(self, rules: Rules) -> Iterator[Turn]:
        """Yield each piece that could have moved, in each position before a first departure."""
        for trace in self._worst(rules):
            illegal, missed = map(trace.shortest, self.counted(trace, rules))
            for key in _spread(illegal) + _spread(missed):
                rows = every_play(trace.dice, rules, parent(key))
                goes_on = rows[:, TURN] < len(trace.dice)
                for row in rows[(rows[:, CODE] == parent(key)) & goes_on]:
                    pieces, die = pieces_at(row, rules), trace.dice[row[TURN]]
                    yield from (Turn(pieces, origin, die, last_gain(key)) for origin in pieces)

    def candidates(self, rules: Rules) -> Iterator[list[Mistake]]:
        if rules.search:
            return
        turns = list(dict.fromkeys(self._turns(rules)))
        # No one move shows a faulty search. It is tried only if it gives the first wrong answers.
        general = at_work_in(turns, usual())
        yield [
            mistake
            for mistake in general
            if mistake.family != "searches" or not self._wrong.misses((mistake,))
        ]
        yield [*at_work_in(turns, listed("rare")), *false_blocks(turns)]

    def changes(self, before: Fit, after: Fit) -> list[Change]:
        """Return how the illegal plays and the missed plays change from one fit to another."""
        counts = np.zeros((2, 3), int)
        old_rules, new_rules = rules_for(*before, lanes=True), rules_for(*after, lanes=True)
        with suppress(NotModelled):
            for trace in self.traces:
                old, new = self.counted(trace, old_rules), self.counted(trace, new_rules)
                for kind, (earlier, later) in enumerate(zip(old, new, strict=True)):
                    kept = among(earlier, later).sum()
                    counts[kind] += len(earlier), len(earlier) - kept, len(later) - kept
        return [Change(*row) for row in counts.tolist()]


class WrongAnswers:
    def __init__(self, evidence: Evidence) -> None:
        self._traces_tell_more = not evidence.prunes
        self._given = evidence.scores
        wrong, inputs = set(evidence.misses(())), list(self._given)
        latest, shuffled = inputs[-RIGHT:], random.Random(0).sample(inputs, len(inputs))
        sample = [dice for dice in shuffled if dice in wrong][:WRONG]
        sample += [dice for dice in shuffled if dice not in wrong][:RIGHT]
        self._sample = list(dict.fromkeys([*sample, *latest]))  # The latest refuted the last fit.

    def _off(self, inputs: Sequence[Dice], rules: Rules) -> dict[Dice, int]:
        theirs = answers(inputs, rules).tolist()
        return {dice: got - self._given[dice] for dice, got in zip(inputs, theirs, strict=True)}

    def loss(self, rules: Rules, inputs: Sequence[Dice] = ()) -> float:
        """Return a loss that counts wrong predictions and, with less weight, how far off they are.

        Being closer matters when faults overlap.
        """
        off = np.abs(list(self._off(inputs or self._sample, rules).values()))
        return round(float(((off != 0) + np.log2(1 + off) / 3).sum()), 6)

    def heats(self, rules: Rules) -> list[Loss]:
        off = self._off(self._sample, rules)
        unexplained = [dice for dice in off if off[dice]]
        explained = [dice for dice in off if not off[dice]]
        return [
            partial(self.loss, inputs=unexplained[:wrong] + explained[:right])
            for wrong, right in HEATS
        ]

    def _lost_turns(self, rules: Rules) -> Iterator[Turn]:
        """Yield the turns of the best plays on inputs where the program scores too little."""
        off = self._off(self._sample, rules)
        for dice in [dice for dice in off if off[dice] > 0][:3]:
            pieces = [START] * rules.pieces
            for move in best_play(dice, replace(rules, search=0)):
                yield Turn(tuple(pieces), move.origin, move.die, move.score)
                pieces[move.piece - 1] = move.to

    def candidates(self, rules: Rules) -> Iterator[list[Mistake]]:
        yield list(usual())
        # An answer names no square, so all are tried. With a faulty search, that is too slow.
        if not (self._traces_tell_more or rules.search & FAULTS):
            yield [*listed("rare"), *false_blocks(self._lost_turns(rules))]
