"""Rebuild the plays from a log, with one function for each style of search."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oracle.dice import Dice
from oracle.jit import Ints, compiled, jitable
from oracle.packing import extended, gains_of, has_every_gain, last_gain, parent
from oracle.plays import distinct, with_beginnings
from yutnori.explaining.tracing.orders import Events, Values
from yutnori.explaining.tracing.reading import Reading, Style, totals
from yutnori.explaining.tracing.sites import Role
from yutnori.explaining.tracing.traces import TOTALS, UNKNOWN, TracedPlays, layered_key

KEPT_MOVES = 1 << 19  # The order of moves is needed only for the start of a search.
TURNS = 12  # The ten turns count from 1. There is one for none, and one for after the last.
DEEPEST = 64  # Calls. A search is ten deep, so a deeper stack may wrap round.
FIRST_GAIN = 10  # At most. Some programs make the first move before the search, with no sum.
SUM, RANKING, CALL, RETURN, UNDO = range(5)


class Steps(NamedTuple):
    """The events from which plays are rebuilt."""

    kind: Values
    total: Values
    gain: Values
    turn: Values  # 0 where the style does not need it.


@jitable
def _extended(code: int, gain: int) -> int:
    if code == UNKNOWN or gain < 0 or (gain and has_every_gain(code)):
        return UNKNOWN
    return extended(code, gain)


@compiled
def _codes_by_total(kind: Values, total: Values, gain: Values, turn: Values) -> Ints:
    """Return each event's play code, matching events to plays by their totals.

    Each event continues the latest play of an earlier turn that has its total.
    """
    codes, latest = np.full(len(kind), UNKNOWN), np.full((TURNS, TOTALS), -1)
    for event in range(len(kind)):
        before, now = total[event] - gain[event], turn[event]
        if 0 <= before < TOTALS and total[event] < TOTALS:
            continued = -1
            for earlier in range(TURNS if now and kind[event] == RANKING else max(now, 1)):
                continued = max(continued, latest[earlier, before])
            if now and kind[event] == SUM and latest[now - 1, before] >= 0:
                continued = latest[now - 1, before]
            if continued >= 0 or before <= FIRST_GAIN:
                code = codes[continued] if before and continued >= 0 else before
                codes[event] = _extended(code, gain[event])
            if kind[event] == SUM and total[event] >= 0:
                latest[now, total[event]] = event
    return codes


@compiled
def _codes_by_call(kind: Values, gain: Values) -> Ints:
    """Return each call's play code, for a recursion that returns its score.

    The log is read backwards, so that a gain comes before the call that it is added to.
    """
    codes, open_calls = np.full(len(kind), UNKNOWN), np.full(DEEPEST, UNKNOWN)
    # The log may end inside some calls, whose gains are then not known.
    depth = (kind == CALL).sum() - (kind == RETURN).sum()
    pending = open_calls[0] = 0
    for event in range(len(kind) - 1, -1, -1):
        if kind[event] == SUM:
            pending = gain[event]
        elif kind[event] == RETURN:
            depth += 1
            open_calls[depth % DEEPEST] = _extended(open_calls[(depth - 1) % DEEPEST], pending)
            pending = 0
        elif depth:
            codes[event] = open_calls[depth % DEEPEST]
            depth -= 1
    return codes


def _carried(dice: Dice, steps: Steps) -> TracedPlays:
    """Return the plays of a search that carries its total.

    If comparisons with the best were seen, a play counts only if it reaches one.
    """
    keys, is_sum = _codes_by_total(*steps), steps.kind == SUM
    scored = distinct(keys[is_sum])
    scored = distinct(np.append(scored, parent(scored[:1])))
    if not (steps.kind == RANKING).any():
        return TracedPlays(dice, scored, scored, int(steps.total[is_sum].max()), keys[is_sum])
    compared = (steps.kind == RANKING) & (keys != UNKNOWN)
    best = int(steps.total[compared].max(initial=0))
    return TracedPlays(dice, scored, with_beginnings(keys[compared]), best, keys[is_sum])


def _tallied(dice: Dice, steps: Steps) -> TracedPlays:
    """Return the plays of a search that keeps a total for each piece.

    A play's total is the sum of the gains so far, minus those that were undone.
    """
    kind, total, gain, turn = steps
    running = np.cumsum(gain - total * (kind == UNDO), dtype=np.int32)
    if not (kind == UNDO).any():  # Then each play begins afresh, with the first die.
        running -= np.maximum.accumulate((running - gain) * ((kind == SUM) & (turn == 1)))
    total = np.where(kind == RANKING, total, running)
    return _carried(dice, Steps(kind, total, gain, np.zeros_like(turn)))


def _returned(dice: Dice, steps: Steps) -> TracedPlays:
    moves = _codes_by_call(steps.kind, steps.gain)[steps.kind == CALL]
    tried = distinct(moves)
    best = gains_of(tried).sum(axis=0).max(initial=0)
    return TracedPlays(dice, tried, tried, int(best), moves)


def _layered(dice: Dice, steps: Steps) -> TracedPlays:
    is_sum = steps.kind == SUM
    moves = layered_key(steps.turn, steps.total, steps.gain)[is_sum]
    tried = distinct(moves[last_gain(moves) > 0])
    return TracedPlays(dice, tried, tried, int(steps.total[is_sum].max()), moves, layered=True)


_READERS = {
    Style.CARRIED: _carried,
    Style.STACKED: _carried,  # Its steps have turns, which tell equal totals apart.
    Style.TALLIED: _tallied,
    Style.RETURNED: _returned,
    Style.LAYERED: _layered,
}


def trace_of(
    reading: Reading, events: Events, dice: Dice, best_sites: tuple[int, ...]
) -> TracedPlays | None:
    """Return the plays that the events show, or None if no sum is a total."""
    right = events.operands(reading.sites)
    if not (sums := totals(events, right, reading.sums)):
        return None
    sites = {SUM: list(sums), RANKING: list(best_sites), UNDO: reading.undoing}
    if reading.style is Style.RETURNED:
        sites = {
            SUM: list(sums),
            CALL: reading.having(Role.CALL),
            RETURN: reading.having(Role.RETURN),
        }
    kinds = np.full(len(reading.sites), -1, np.int32)
    for kind_of_site, some in sites.items():
        kinds[some] = kind_of_site
    at = kinds[events.site] >= 0
    site, total, right = events.site[at], events.value[at], right[at]
    kind, on_the_right = kinds[site], np.array([sums.get(i, True) for i in range(len(kinds))])
    gain = np.where(on_the_right[site], right, total - right) * (kind == SUM)
    turn = reading.turns(events, at) if reading.needs_turns else np.zeros_like(kind)
    found = _READERS[reading.style](dice, Steps(kind, total, gain, turn))
    return replace(
        found,
        moves=found.moves[:KEPT_MOVES].copy(),
        best_sites=best_sites,
        move_sites=tuple(sites.get(CALL, sites[SUM])),
        events=len(at),
    )
