"""From a log to the plays that the program tried on one input, and how they depart from rules.

A play is known by a *key*. Its low six bits are its last gain, and the rest is the *node* from
which that move was made. Most often the key is the play's code, and is itself the node that it
leads to. In a layered search a node is only a turn and a total.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oracle.compiled import Ints, compiled
from oracle.dice import Dice
from oracle.plays import CODE, COMPLETES, GAIN, MOST_GAIN, TOTAL, TURN, every_play
from oracle.rules import Rules
from yutnori.tracing.orders import Events, Values
from yutnori.tracing.reading import Reading, Style, totals
from yutnori.tracing.sites import Role

UNKNOWN = -1  # In place of a key.
KEPT_TICKS = 1 << 19
FIRST_GAIN = 10  # At most. Some programs make the first move before the search, with no sum.
SUM, RANKING, CALL, RETURN, UNDO = range(5)


@compiled
def _extended(code: int, gain: int) -> int:
    if code == UNKNOWN or gain < 0 or (gain and code >> 54):
        return UNKNOWN
    return code << 6 | min(gain, MOST_GAIN) if gain else code


@compiled
def _carried(kind: Values, total: Values, gain: Values, turn: Values) -> Ints:
    """Each event's code. It hangs on the latest play of an earlier turn that has its total."""
    codes, latest = np.full(len(kind), UNKNOWN), np.full((12, 1024), -1)
    for event in range(len(kind)):
        before, now = total[event] - gain[event], turn[event]
        if 0 <= before < 1024 and total[event] < 1024:
            parent = -1
            for earlier in range(max(now, 1) + (now > 0 and kind[event] == RANKING) * (12 - now)):
                parent = max(parent, latest[earlier, before])
            if now and kind[event] == SUM and latest[now - 1, before] >= 0:
                parent = latest[now - 1, before]
            if parent >= 0 or before <= FIRST_GAIN:
                code = codes[parent] if before and parent >= 0 else before
                codes[event] = _extended(code, gain[event])
            if kind[event] == SUM and total[event] >= 0:
                latest[now, total[event]] = event
    return codes


@compiled
def _returned(kind: Values, gain: Values) -> Ints:
    """Each call's code. Read backwards, a gain comes before the call that it is added to."""
    codes, open_calls = np.full(len(kind), UNKNOWN), np.full(64, UNKNOWN)
    # The log may end inside some calls, whose gains are then not known.
    depth, pending, open_calls[0] = (kind == CALL).sum() - (kind == RETURN).sum(), 0, 0
    for event in range(len(kind) - 1, -1, -1):
        if kind[event] == SUM:
            pending = gain[event]
        elif kind[event] == RETURN:
            depth += 1
            open_calls[depth % 64], pending = _extended(open_calls[(depth - 1) % 64], pending), 0
        elif depth:
            codes[event] = open_calls[depth % 64]
            depth -= 1
    return codes


def _distinct(keys: Ints) -> Ints:
    keys = np.sort(keys[keys > 0])  # Several times quicker than `np.unique`, which hashes.
    return keys[np.diff(keys, prepend=0) > 0]


def _with_their_beginnings(codes: Ints) -> Ints:
    return _distinct(np.concatenate([codes >> 6 * moves for moves in range(10)]))


@dataclass(frozen=True, eq=False)
class Trace:
    dice: Dice
    layered: bool
    scored: Ints  # The keys of the moves that it added up.
    tried: Ints  # Those of them that led to a comparison with the best.
    best: int
    judges: list[int]  # The sites of that comparison.
    ticking: list[int]  # The sites of its moves.
    ticks: Ints  # Those moves in order, each as the key of the play that it is then in.
    events: int

    def keys(self, rows: Ints) -> Ints:
        """Of rows from `every_play`."""
        if not self.layered:
            return rows[:, CODE]
        return _step(rows[:, TURN], rows[:, TOTAL], rows[:, GAIN])

    def ends(self, keys: Ints) -> Ints:
        """The nodes that these moves lead to."""
        return (keys >> 6) + (1 << 10) + (keys & 63) if self.layered else keys

    @cached_property
    def cut_off(self) -> Ints:
        """The plays that it scored, and never went on from."""
        return self.scored[~np.isin(self.ends(self.scored), self.scored >> 6)]

    def departures(self, rules: Rules) -> tuple[Ints, Ints]:
        """The keys that are illegal, and those that are missed."""
        rows = every_play(self.dice, rules)
        keys, scores = self.keys(rows), rows[:, GAIN] > 0
        legal, complete = (
            _distinct(keys[scores]),
            _distinct(keys[scores & (rows[:, COMPLETES] > 0)]),
        )
        return np.setdiff1d(self.tried, legal, True), np.setdiff1d(complete, self.tried, True)

    def shortest(self, keys: Ints) -> Ints:
        """Those that follow no other of them, the shortest first."""
        return keys[~np.isin(keys >> 6, self.ends(keys))]


def _step(turn: Ints | Values, total: Ints | Values, gain: Ints | Values) -> Ints:
    node = (turn.astype(np.int64) - 1 << 10) + total - gain
    return np.where((gain >= 0) & (node >= 0), node << 6 | gain.clip(0, MOST_GAIN), UNKNOWN)


def judges_of(reading: Reading, events: Events, answer: int) -> list[int]:
    """The sites at which plays are compared with the best so far, which itself only grows."""
    values = {site: events.value[events.site == site] for site in reading.ranked}
    return [
        site
        for site, seen in values.items()
        if seen.max(initial=0) == answer and (np.diff(seen) < 0).any()
    ]


def trace_of(reading: Reading, events: Events, dice: Dice, judges: list[int]) -> Trace | None:
    """None if no sum is a total."""
    right = events.operands(reading.sites)
    if not (sums := totals(events, right, reading.sums)):
        return None
    others = {RANKING: judges, UNDO: reading.undoing}
    if reading.style is Style.RETURNED:
        others = {CALL: reading.having(Role.CALL), RETURN: reading.having(Role.RETURN)}
    kinds = np.full(len(reading.sites), -1, np.int32)
    for kind_of_site, sites in {SUM: list(sums), **others}.items():
        kinds[sites] = kind_of_site
    at = kinds[events.site] >= 0
    site, total, right = events.site[at], events.value[at], right[at]
    kind, on_the_right = kinds[site], np.array([sums.get(i, True) for i in range(len(kinds))])
    gain = np.where(on_the_right[site], right, total - right) * (kind == SUM)

    if reading.style is Style.TALLIED:
        running = np.cumsum(gain - total * (kind == UNDO), dtype=np.int32)
        if not reading.undoing:  # Then each play begins afresh, with the first die.
            starts = (kind == SUM) & (reading.turns(events, at) == 1)
            running -= np.maximum.accumulate((running - gain) * starts)
        total = np.where(kind == RANKING, total, running)
    turn = np.zeros_like(kind)
    if reading.style in (Style.STACKED, Style.LAYERED):
        turn = reading.turns(events, at)
    tick = CALL if reading.style is Style.RETURNED else SUM
    if reading.style is Style.LAYERED:
        keys = _step(turn, total, gain)
    else:
        keys = _returned(kind, gain) if tick == CALL else _carried(kind, total, gain, turn)
    ticks = keys[kind == tick]
    scored = tried = _distinct(ticks)
    best = int(total[kind == SUM].max())
    if reading.style is Style.LAYERED:
        scored = tried = scored[scored & 63 > 0]
    elif reading.style is Style.RETURNED:
        best = int(np.sum([tried >> 6 * move & 63 for move in range(10)], axis=0).max(initial=0))
    else:
        scored = tried = _distinct(np.append(scored, scored[:1] >> 6))
    if others.get(RANKING) and reading.style is not Style.LAYERED:
        judged = (kind == RANKING) & (keys != UNKNOWN)
        tried, best = (
            _with_their_beginnings(_distinct(keys[judged])),
            int(total[judged].max(initial=0)),
        )
    ticking, layered = np.flatnonzero(kinds == tick).tolist(), reading.style is Style.LAYERED
    kept = ticks[:KEPT_TICKS].copy()
    return Trace(dice, layered, scored, tried, best, judges, ticking, kept, len(at))
