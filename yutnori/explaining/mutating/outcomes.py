"""The tests that a mutant or an edit is run against, and what it does to them.

A *test* is a legal play that the program reaches. It *fails* if the moves that the program tries
next are not the legal ones. A run that is cut short still gives hundreds of tests. Where there is
no trace, a test is an input, and fails if the answer is wrong.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from oracle.dice import LENGTH, Dice
from oracle.jit import Ints
from oracle.mistakes import Mistake, rules_for
from oracle.packing import beginnings, parent
from oracle.plays import BLOCKED, CODE, GAIN, among, codes, distinct, every_play, scoring
from oracle.rules import RULES, NotModelled
from yutnori.explaining.mutating.bench import RunProgram
from yutnori.explaining.tracing import orders
from yutnori.explaining.tracing.orders import LONG, ON, UNTRACED, Events, Marks
from yutnori.explaining.tracing.reading import Reading
from yutnori.explaining.tracing.styles import trace_of
from yutnori.explaining.tracing.traces import TracedPlays
from yutnori.running.runs import Run

MARGIN = 4  # Tests come from this fraction of a short run, as an edit may enlarge the search.


class Outcome(NamedTuple):
    """What an edited program does with each test."""

    changed: Marks  # It reaches the test, and goes on differently.
    failing: Marks


@lru_cache(maxsize=256)
def _under(mistake: Mistake, dice: Dice) -> tuple[Ints, Ints]:
    return codes(dice, rules_for(mistake, lanes=True))


@dataclass(frozen=True, eq=False)
class PlayTests:
    dice: Dice
    order: bytes
    seconds: float
    read: Callable[[Run], TracedPlays | None]
    plays: Ints  # The tests, by their nodes.
    # The keys of the moves that follow them.
    legal: Ints
    required: Ints
    tried: Ints
    blocked: Marks  # The tests after which the rules block some piece.

    def _having(self, moves: Ints) -> Marks:
        return among(self.plays, parent(moves))

    def _departures(self, tried: Ints) -> tuple[Ints, Ints]:
        return np.setdiff1d(tried, self.legal, True), np.setdiff1d(self.required, tried, True)

    @cached_property
    def failing(self) -> Marks:
        return self._having(np.concatenate(self._departures(self.tried)))

    def due_to(self, mistake: Mistake) -> Marks:
        """Return the tests at which this mistake accounts for a departure."""
        if not self.failing.any():
            return np.zeros_like(self.failing)
        illegal, missed = self._departures(self.tried)
        with suppress(NotModelled):
            allowed, complete = _under(mistake, self.dice)
            refused = np.setdiff1d(missed, complete, True)
            return self._having(np.append(np.intersect1d(illegal, allowed, True), refused))
        return np.zeros_like(self.failing)

    def outcome(self, run_program: RunProgram) -> Outcome:
        trace = self.read(run_program(self.dice, self.order, self.seconds))
        if not trace:
            return Outcome(np.zeros_like(self.failing), self._having(self.required))
        tried = trace.tried[among(parent(trace.tried), self.plays)]
        reached = among(self.plays, np.append(0, trace.ends(trace.tried)))
        changed = reached & self._having(np.setxor1d(tried, self.tried, True))
        return Outcome(changed, self._having(np.concatenate(self._departures(tried))))


def _finished_with(trace: TracedPlays, rows: Ints) -> Ints:
    """Return the plays whose next moves a short run has certainly all tried, early on.

    They begin with a play that the search has left, and whose gains no other play shares.
    """
    early = trace.moves[: len(trace.moves) // MARGIN + 1]
    # A program that plays each order from the start is inside all of its last play.
    inside = beginnings(early[early > 0][-LENGTH:])
    keys, counts = np.unique(rows[rows[:, GAIN] > 0, CODE], return_counts=True)
    left = keys[(counts == 1) & ~among(keys, inside.ravel())]
    plays = keys[among(keys, parent(early))]
    return plays[among(beginnings(plays), left).any(axis=0)]


def play_tests(
    reading: Reading,
    run_program: RunProgram,
    dice: Dice,
    size: int,
    seconds: float,
    *,
    may_prune: bool,
) -> PlayTests | None:
    """Run the unedited program until it has logged 2 ** size events, and make tests of its plays.

    If it may prune, it need only keep trying the legal moves that it tries now.
    """

    def read(run: Run) -> TracedPlays | None:
        return trace_of(reading, Events.read(run.log), dice, reading.best)

    states = dict.fromkeys(reading.needed, ON)
    order = orders.order(states, size, True)
    run = run_program(dice, order, seconds)
    trace, is_whole = read(run), len(run.log) < 4 << size
    if not trace or (is_whole and run.answer is None) or (trace.layered and not is_whole):
        return None
    rows = every_play(dice, RULES)
    keys = trace.keys(rows)
    legal, required = scoring(rows, keys)
    if is_whole:  # Then an edited program must have room to finish too.
        order = orders.order(states, min(size + 2, LONG), True)
        plays = np.append(0, distinct(trace.ends(np.intersect1d(trace.tried, legal, True))))
    else:
        plays = _finished_with(trace, rows)
    if may_prune:
        required = np.intersect1d(legal, trace.tried, True)
    legal = legal[among(parent(legal), plays)]
    required = required[among(parent(required), plays)]
    tried = trace.tried[among(parent(trace.tried), plays)]
    plays = plays[among(plays, parent(np.append(legal, tried)))]
    blocked = among(plays, trace.ends(keys[rows[:, BLOCKED] > 0]))
    return PlayTests(dice, order, run.seconds, read, plays, legal, required, tried, blocked)


@dataclass(frozen=True, eq=False)
class AnswerTests:
    given: Mapping[Dice, int | None]  # The first of them is wrong.
    expected: Callable[[Dice], int]
    seconds: float

    @cached_property
    def failing(self) -> Marks:
        return np.array([answer != self.expected(dice) for dice, answer in self.given.items()])

    @property
    def blocked(self) -> Marks:
        return np.zeros_like(self.failing)

    def due_to(self, mistake: Mistake) -> Marks:
        return np.zeros_like(self.failing)

    def outcome(self, run_program: RunProgram) -> Outcome:
        """Most edits leave the first answer as it is, and are run no further."""
        changed, failing = np.zeros_like(self.failing), self.failing.copy()
        for place, (dice, before) in enumerate(self.given.items()):
            answer = run_program(dice, UNTRACED, self.seconds).answer
            changed[place], failing[place] = answer != before, answer != self.expected(dice)
            if not changed[0]:
                break
        return Outcome(changed, failing)


Tests = PlayTests | AnswerTests
