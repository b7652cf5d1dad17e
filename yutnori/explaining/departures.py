"""What a report shows of a trace: for each fault, the shortest play that departs, and its lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from oracle.compiled import Ints
from oracle.mistakes import Mistake, rules_for
from oracle.plays import BLOCKED, GAIN, PARENT, TOTAL, TURN, every_play, play_at
from oracle.replay import replay
from oracle.rules import Play, Rules
from reports.findings import Departure, Line
from yutnori.explaining.fitting import Fit, without
from yutnori.explaining.plays import prunes
from yutnori.explaining.suspects import Suspects
from yutnori.languages.syntax import line
from yutnori.tracing.lines import Contrast, Fact, compared
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import NoTrace, Tracer
from yutnori.tracing.traces import Trace

SHOWN = 3  # Lines of source for a fault.
TELLING = 0.25  # A fact with a lower score is not worth a line.
# For a play that no mistake was found for, these say which moves could have had its gains.
LOOSER = Mistake("no-collisions"), Mistake("pass-any"), Mistake("pieces", (5,))


class Fault(NamedTuple):
    """The departures on one input that have one cause."""

    trace: Trace
    kind: Literal["illegal", "missed"]
    keys: Ints  # The shortest first.
    play: Play
    mistake: Mistake | None = None
    cut_off: bool = False
    is_best: bool = True
    resembles: Mistake | None = None  # For one that has no name.

    @property
    def sort(self) -> str:
        """The kind of its mistake, or "" where even that is not known."""
        return made.kind if (made := self.mistake or self.resembles) else ""


def _played(fit: Fit) -> Rules:
    return replace(rules_for(*fit, lanes=True), search=0)


def _play(trace: Trace, key: int, rules: Rules) -> Play:
    """Of the plays with this key, the one that keeps to the true rules longest."""
    rows = every_play(trace.dice, rules, -1 if trace.layered else key)
    found = np.flatnonzero((trace.keys(rows) == key) & (rows[:, GAIN] > 0))[:50]
    plays = [play_at(rows, row, trace.dice) for row in found]
    return max(
        plays, key=lambda play: (no.move if (no := replay(play)) else 99) - len(play), default=()
    )


def _due_to(mistake: Mistake, fit: Fit, traces: Sequence[Trace]) -> Fault | None:
    """The departures that this mistake accounts for, and the rest of the fit does not."""
    made, rest = _played(fit), _played(without(fit, mistake))
    faults = []
    for trace in traces:
        illegal, missed = map(np.setdiff1d, trace.departures(rest), trace.departures(made))
        if len(keys := trace.shortest(illegal)):
            faults.append(Fault(trace, "illegal", keys, _play(trace, keys[0], made), mistake))
        elif len(keys := trace.shortest(missed)) and not trace.layered:
            faults.append(Fault(trace, "missed", keys, _play(trace, keys[0], rest), mistake))
    # Another fault may have a hand in a play, and a missed play must be a legal one.
    faults = [each for each in faults if (each.kind == "missed") == (replay(each.play) is None)]
    return min(faults, key=lambda each: (each.kind, len(each.play)), default=None)


def _illegal(trace: Trace, keys: Ints, rules: Rules) -> Fault:
    for looser in LOOSER:
        if play := _play(trace, keys[0], looser.apply(rules)):
            return Fault(trace, "illegal", keys, play, resembles=looser)
    return Fault(trace, "illegal", keys, ())


def _of_the_other_kind(fault: Fault, fit: Fit) -> Fault | None:
    """An illegal play beside a missed one, or the reverse. A move that goes astray is not both."""
    trace, rules = fault.trace, _played(fit)
    illegal, missed = map(trace.shortest, trace.departures(rules))
    keys, shown = (missed, illegal) if fault.kind == "illegal" else (illegal, missed)
    keys = keys[~np.isin(keys >> 6, shown >> 6)]
    if not len(keys) or trace.layered or prunes(trace):
        return None
    if fault.kind == "missed":
        return _illegal(trace, keys, rules)
    play = _play(trace, keys[0], rules)
    return None if replay(play) else Fault(trace, "missed", keys, play, is_best=False)


def _unaccounted(fit: Fit, trace: Trace) -> Fault | None:
    """The departure that makes the answer other than the fit's, if it is."""
    rules = _played(fit)
    rows, (illegal, missed) = every_play(trace.dice, rules), trace.departures(rules)
    best = int(np.argmax(rows[:, TOTAL] * (rows[:, TURN] == rules.dice_used)))
    if trace.best > rows[best, TOTAL] and len(keys := trace.shortest(illegal)):
        return _illegal(trace, keys, rules)
    if trace.best >= rows[best, TOTAL]:
        return None
    path = [best]
    while parent := int(rows[path[-1], PARENT]):
        path.append(parent)
    keys = trace.keys(rows)
    lost = [row for row in path[::-1] if rows[row, GAIN] and keys[row] not in trace.scored]
    lost += [row for row in path[::-1] if rows[row, GAIN] and keys[row] in missed]
    if not lost or replay(play := play_at(rows, lost[0], trace.dice)):
        return None
    cut_off = bool(keys[lost[0]] >> 6 in trace.ends(trace.cut_off))
    return Fault(trace, "missed", keys[lost[:1]], play, cut_off=cut_off)


def _with_an_unknown_move(fault: Fault, fit: Fit) -> Play:
    """Only the gain of its last move was seen. The legal move with the nearest one stands in."""
    trace, key = fault.trace, int(fault.keys[0])
    rows = every_play(trace.dice, _played(fit))
    keys = trace.keys(rows)
    siblings = np.flatnonzero((keys >> 6 == key >> 6) & (rows[:, GAIN] > 0))
    if not len(siblings):
        return ()
    *before, last = play_at(rows, siblings[abs(keys[siblings] - key).argmin()], trace.dice)
    return *before, replace(last, score=key & 63)


def _after(trace: Trace, nodes: Ints) -> Ints:
    return np.flatnonzero(np.isin(trace.ends(trace.ticks), nodes)) + 1


def _contrasts(fault: Fault, fit: Fit) -> list[Contrast]:
    """Where it departs, and where a piece is blocked, each against where that is not so."""
    trace, ticks = fault.trace, fault.trace.ticks
    rows = every_play(trace.dice, _played(fit))
    nodes, going_on = trace.ends(trace.keys(rows)), trace.scored >> 6
    blocked = np.intersect1d(nodes[rows[:, BLOCKED] > 0], going_on)
    always = np.setdiff1d(blocked, nodes[rows[:, BLOCKED] == 0])
    free = np.setdiff1d(np.intersect1d(nodes[rows[:, TURN] < 9], going_on), blocked)
    refusing = Contrast(_after(trace, always), _after(trace, free))
    if fault.kind == "illegal":
        # A move that gains nothing repeats a key, so only each key's first tick is the move.
        moves = np.flatnonzero(np.isin(ticks, fault.keys))
        _, firsts = np.unique(ticks[moves], return_index=True)
        moves = np.sort(moves[firsts])
        if fault.mistake and fault.mistake.kind == "passing" and (np.diff(ticks) == 0).any():
            # The program adds up its zeros too, so the pass is the tick before the gain.
            moves = moves[ticks[moves - 1] == ticks[moves] >> 6] - 1
        # A fault may be at work in a play whose gains look legal. Then more plays have its key.
        sound = _played(without(fit, fault.mistake) if fault.mistake else fit)
        keys, counts = np.unique(trace.keys(rows), return_counts=True)
        others = np.sort(trace.keys(every_play(trace.dice, sound)))
        alike = np.searchsorted(others, keys, "right") - np.searchsorted(others, keys) == counts
        clean = np.isin(ticks, keys[alike])
        return [
            Contrast(moves, np.flatnonzero(clean & np.roll(clean, 1))),
            refusing,
        ]
    if fault.cut_off:
        early = np.intersect1d(trace.ends(trace.cut_off), nodes[rows[:, TURN] < 10])
        return [Contrast(_after(trace, early), _after(trace, going_on)), refusing]
    parents = fault.keys >> 6
    near = np.union1d(_after(trace, parents), np.flatnonzero(np.isin(ticks >> 6, parents)))
    return [Contrast(near, np.arange(len(ticks))), refusing]


class Located(NamedTuple):
    fault: Fault
    move: int | None  # The line that scores its move.
    lines: list[int]  # The likeliest first.
    facts: list[list[Fact]]  # Of departing moves, and of moves that are rightly blocked.
    entries: list[Fact]  # All that were read from tables.


def located(tracer: Tracer, traces: Sequence[Trace], fit: Fit) -> list[Located]:
    searching = [mistake for mistake in fit if rules_for(mistake).search]
    faults = [_due_to(mistake, fit, traces) for mistake in fit if mistake not in searching]
    rest = filter(None, (_unaccounted(fit, trace) for trace in traces))
    if other := min(rest, key=lambda fault: len(fault.play) or 99, default=None):
        faults.append(other._replace(mistake=next(iter(searching), None)))
        faults.append(None if searching else _of_the_other_kind(other, fit))
    found = []
    for fault in filter(None, faults):
        found.append(Located(fault, None, [], [[], []], []))
        with suppress(NoTrace):
            scored, moves, entries = compared(tracer, fault.trace, _contrasts(fault, fit))
            telling = [[fact for fact, score in each if score > TELLING] for each in scored]
            suspects = Suspects(tracer, fault.trace.ticking, telling, entries)
            nodes = suspects.of(
                fault.mistake or fault.resembles, fault.play, fault.kind == "missed"
            )
            lines = list(dict.fromkeys(map(line, nodes)))
            found[-1] = Located(fault, moves[0], lines, telling, entries)
    return found


def departure(found: Located, tracer: Tracer, fit: Fit) -> Departure:
    fault = found.fault
    shown = [Line(n, " ", tracer.parsed.line_at(n)) for n in sorted(found.lines[:SHOWN])]
    play = fault.play or _with_an_unknown_move(fault, fit)
    if against := replay(play):
        play = play[: against.move]
    tests = [
        site.line
        for facts in found.facts
        for fact in facts
        if (site := tracer.sites[fact.site]).role is Role.TEST
    ]
    turning_away = next((each for each in found.lines[:1] if each in tests), None)
    scoring = found.move or tracer.sites[fault.trace.ticking[0]].line
    return Departure(
        fault.kind,
        fault.trace.dice,
        play,
        scoring if fault.kind == "illegal" else turning_away,
        fault.mistake.id if fault.mistake else None,
        tuple(shown),
        fault.cut_off,
        fault.is_best,
    )
