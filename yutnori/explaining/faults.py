"""One record for each fault: its mistake if it has a name, and the shortest play that shows it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oracle.compiled import Ints
from oracle.mistakes import STYLE, Fit, Mistake, rules_for, without
from oracle.plays import GAIN, PARENT, TOTAL, TURN, every_play, play_at
from oracle.replay import replay
from oracle.rules import NotModelled, Play, Rules
from yutnori.tracing.lines import Fact
from yutnori.tracing.traces import TracedPlays

TRIED = 5  # Missed plays, for one that the mistake itself refuses.
# For an illegal play with no name, these say which kind of mistake could give its gains.
LOOSER = Mistake("no-collisions"), Mistake("pass-any"), Mistake("pieces", (5,))


@dataclass(frozen=True, eq=False)
class Departing:
    """The departures on one input that have one cause."""

    trace: TracedPlays
    kind: Literal["illegal", "missed"]
    keys: Ints  # The shortest first.
    play: Play  # For the first. A trace has only its gains: the pieces are inferred.
    cut_off: bool = False
    is_best: bool = False
    resembles: Mistake | None = None


@dataclass(frozen=True, eq=False)
class Fault:
    mistake: Mistake | None
    seen: Departing | None = None
    # Where it is in the source: see locating.py.
    line: int | None = None  # The one that scores an illegal move, or turns a missed one away.
    lines: Sequence[int] = ()  # The likeliest first.
    facts: Sequence[Sequence[Fact]] = ((), ())  # Of departing moves, and of rightly blocked ones.
    entries: Sequence[Fact] = ()  # All that were read from tables.

    @property
    def likeness(self) -> Mistake | None:
        return self.mistake or (self.seen.resembles if self.seen else None)

    @property
    def kind(self) -> str:
        """That of its mistake, or "" where even that is not known."""
        return self.likeness.kind if self.likeness else ""


def played(fit: Fit) -> Rules:
    return replace(rules_for(*fit, lanes=True), search=0)


def _play(trace: TracedPlays, key: int, rules: Rules) -> Play:
    """Of the plays with this key, return the one that keeps to the true rules longest."""
    rows = every_play(trace.dice, rules, -1 if trace.layered else key)
    found = np.flatnonzero((trace.keys(rows) == key) & (rows[:, GAIN] > 0))[:50]
    plays = [play_at(rows, row, trace.dice) for row in found]
    return max(plays, key=lambda p: (no.move if (no := replay(p)) else 99) - len(p), default=())


def _due_to(mistake: Mistake, fit: Fit, trace: TracedPlays) -> Departing | None:
    """Return the departures that this mistake accounts for, and the rest of the fit does not."""
    made, rest = played(fit), played(without(fit, mistake))
    illegal, missed = map(np.setdiff1d, trace.departures(rest), trace.departures(made))
    if len(keys := trace.shortest(illegal)):
        play = _play(trace, keys[0], made)
        play = play[: against.move] if (against := replay(play)) else ()
        return Departing(trace, "illegal", keys, play) if play else None
    # A play that it began may be missed only because it leads to a dead end.
    keys = trace.shortest(np.setdiff1d(missed, trace.scored))
    for key in () if trace.layered else keys[:TRIED]:
        play = _play(trace, key, rest)
        # A move that gains nothing shows in a trace only at the next gain.
        if (against := replay(play, made)) and not replay(play):
            return Departing(trace, "missed", keys, play[: against.move])
    return None


def _illegal(trace: TracedPlays, keys: Ints, rules: Rules) -> Departing:
    """No mistake says which moves these were, so only the play's scores may be shown."""
    key = int(keys[0])
    like = next((each for each in LOOSER if _play(trace, key, each.apply(rules))), None)
    if like:
        return Departing(
            trace, "illegal", keys, _play(trace, key, like.apply(rules)), resembles=like
        )
    rows = every_play(trace.dice, rules)
    siblings = np.flatnonzero((trace.keys(rows) >> 6 == key >> 6) & (rows[:, GAIN] > 0))
    play = play_at(rows, siblings[0], trace.dice) if len(siblings) else ()
    return Departing(
        trace, "illegal", keys, play and (*play[:-1], replace(play[-1], score=key & 63))
    )


def _unaccounted(fit: Fit, trace: TracedPlays) -> Departing | None:
    """Return the departure that makes the answer other than the fit's, if it is."""
    rules = played(fit)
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
    return Departing(trace, "missed", keys[lost[:1]], play, cut_off, is_best=True)


def _shortest(found: Iterator[Departing | None]) -> Departing | None:
    with suppress(NotModelled):
        shown = [each for each in found if each and each.play]
        return min(shown, key=lambda each: (each.kind, len(each.play)), default=None)
    return None


def faults_of(fit: Fit, exact: bool, traces: Sequence[TracedPlays]) -> list[Fault]:
    """Return a fault for each mistake, and one for what an inexact fit leaves."""
    rest = _shortest(_unaccounted(fit, trace) for trace in traces)
    found = []
    for mistake in without(fit, STYLE):
        if rules_for(mistake).search:  # No one move is at fault, so what is left stands for it.
            found.append(Fault(mistake, rest))
            rest = None
        else:
            found.append(Fault(mistake, _shortest(_due_to(mistake, fit, each) for each in traces)))
    return [*found, Fault(None, rest)] if rest and not exact else found
