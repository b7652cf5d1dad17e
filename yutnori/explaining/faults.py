"""One record for each fault: its mistake if it has a name, and the counterexample that shows it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from oracle.dice import LENGTH, Dice, simplicity
from oracle.jit import Ints
from oracle.mistakes import STYLE, Fit, Mistake, rules_for, without
from oracle.packing import beginnings, code_of, gains_of, last_gain, parent
from oracle.plays import GAIN, PARENT, TOTAL, TURN, every_play, play_at
from oracle.replay import replay
from oracle.rules import RULES, NotModelled, Play, Rules, total
from oracle.search import best_play
from reports.explanations import Scene
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.tracing.traces import TracedPlays

# An illegal play with no name is known only by its gains. These rules find moves that give them.
LOOSER = Mistake("no-collisions"), Mistake("pass-any"), Mistake("pieces", (5,))
ALIKE = 50  # Plays with one key that are compared. Each must be replayed in Python.


@dataclass(frozen=True, eq=False)
class Departing:
    """Where a trace shows a best play to depart from the rules."""

    trace: TracedPlays
    kind: Literal["illegal", "missed"]
    play: Play  # Up to the move that departs. A trace has only its gains: the pieces are inferred.
    scores: tuple[int, ...] = ()  # The gains of the program's best play.
    whole: Play = ()  # A right play that begins with the missed one.
    cut_off: bool = False

    @property
    def key(self) -> int:
        return _key(self.play)


@dataclass(frozen=True, eq=False)
class Fault:
    mistake: Mistake | None
    scene: Scene | None = None
    seen: Departing | None = None

    @property
    def kind(self) -> str:
        """Return the kind of its mistake, or "" if it has no name."""
        return self.mistake.kind if self.mistake else ""


def _gains(play: Play) -> tuple[int, ...]:
    return tuple(move.score for move in play if move.score)


def _key(play: Play) -> int:
    return code_of(move.score for move in play)


def _scene(made: Mistake, evidence: Evidence) -> Scene | None:
    """Show it on the simplest wrong answer that it gives alone, unless the search is at fault."""
    rules = rules_for(made)
    if rules.search:
        return None
    given = set(evidence.misses(())).difference(evidence.misses((made,)))
    if not given:
        return None
    dice = min(given, key=simplicity)
    right, mistaken = best_play(dice), best_play(dice, rules)
    if total(mistaken) > total(right):
        return Scene(dice, right, mistaken, "mistaken", replay(mistaken, RULES))
    return Scene(dice, right, mistaken, "right", replay(right, rules))


def _confirmed(scene: Scene, trace: TracedPlays) -> Departing | None:
    """Return the scene's departure, if the trace has its mistaken play, or lacks its right one."""
    if not scene.objection or trace.layered:
        return None
    if scene.marked == "mistaken" and _key(scene.mistaken) in trace.tried:
        play = scene.mistaken[: scene.objection.move]
        return Departing(trace, "illegal", play, _gains(scene.mistaken))
    if scene.marked == "right" and _key(scene.right) not in trace.tried:
        return Departing(trace, "missed", scene.right[: scene.objection.move])
    return None


def _moves_after_departing(play: Play) -> int:
    """Return how many moves follow the first illegal one. A legal play ranks before any other."""
    if objection := replay(play):
        return len(play) - objection.move
    return len(play) - LENGTH - 1


def _play(trace: TracedPlays, key: int, rules: Rules) -> Play:
    """Of the plays with this key, return the one that keeps to the true rules longest."""
    rows = every_play(trace.dice, rules, key)
    found = np.flatnonzero((trace.keys(rows) == key) & (rows[:, GAIN] > 0))[:ALIKE]
    plays = [play_at(rows, row, trace.dice) for row in found]
    return min(plays, key=_moves_after_departing, default=())


def _best_among(keys: Ints, trace: TracedPlays) -> tuple[int, tuple[int, ...]]:
    """Return the key and the gains of a play that gives the program's answer, if there is one."""
    gains = gains_of(keys)
    best = np.flatnonzero(gains.sum(axis=0) == trace.best)
    if trace.layered or not len(best):
        return 0, ()
    return int(keys[best[0]]), tuple(int(gain) for gain in gains[:, best[0]] if gain)


def _illegal(trace: TracedPlays, rules: Rules) -> Departing | None:
    """No mistake says which moves its best play made, so only the scores may be shown."""
    illegal, _ = trace.departures(rules)
    best, scores = _best_among(illegal, trace)
    if not best:
        return None
    key = int(np.intersect1d(beginnings(best), illegal)[0])
    for like in LOOSER:
        if play := _play(trace, key, like.apply(rules)):
            return Departing(trace, "illegal", play, scores)
    rows = every_play(trace.dice, rules)
    siblings = np.flatnonzero((parent(trace.keys(rows)) == parent(key)) & (rows[:, GAIN] > 0))
    if not len(siblings):
        return None
    *before, last = play_at(rows, siblings[0], trace.dice)
    return Departing(trace, "illegal", (*before, replace(last, score=last_gain(key))), scores)


def _unaccounted(fit: Fit, trace: TracedPlays) -> Departing | None:
    """Return the departure that makes the answer other than the fit's, if it is."""
    rules = replace(rules_for(*fit, lanes=True), search=0)
    rows, (_, missed) = every_play(trace.dice, rules), trace.departures(rules)
    best = int(np.argmax(rows[:, TOTAL] * (rows[:, TURN] == rules.dice_used)))
    if trace.best > rows[best, TOTAL]:
        return _illegal(trace, rules)
    if trace.best == rows[best, TOTAL]:
        return None
    path = [best]
    while earlier := int(rows[path[-1], PARENT]):
        path.append(earlier)
    keys = trace.keys(rows)
    lost = [row for row in path[::-1] if rows[row, GAIN] and keys[row] not in trace.scored]
    lost += [row for row in path[::-1] if rows[row, GAIN] and keys[row] in missed]
    if not lost:
        return None
    play = play_at(rows, lost[0], trace.dice)
    if replay(play):
        return None
    whole = play_at(rows, best, trace.dice)
    is_right = not replay(whole) and total(whole) == total(best_play(trace.dice))
    cut_off = bool(parent(keys[lost[0]]) in trace.ends(trace.cut_off))
    _, scores = _best_among(trace.tried, trace)
    return Departing(trace, "missed", play, scores, whole if is_right else (), cut_off)


def _unnamed(fit: Fit, evidence: Evidence) -> list[Dice]:
    """Return the wrong answers that no mistake in the rules of a move gives, the simplest first."""
    of_moves = tuple(mistake for mistake in fit if not rules_for(mistake).search)
    wrong = set(evidence.misses(()))
    return [dice for dice in evidence.misses(of_moves) if dice in wrong]


def counterexamples(fit: Fit, evidence: Evidence) -> Iterator[Dice]:
    """Yield the inputs on which `faults_of` will show the faults, so that they can be traced."""
    scenes = (_scene(mistake, evidence) for mistake in without(fit, STYLE))
    yield from (scene.dice for scene in scenes if scene)
    yield from _unnamed(fit, evidence)[:1]


def faults_of(fit: Fit, exact: bool, evidence: Evidence) -> Sequence[Fault]:
    """Return a fault for each mistake, and one for what an inexact fit leaves."""
    traces = {trace.dice: trace for trace in evidence.traces}
    unnamed = [traces[dice] for dice in _unnamed(fit, evidence) if dice in traces]
    rest = None
    if unnamed:
        with suppress(NotModelled):
            rest = _unaccounted(fit, unnamed[0])

    faults = []
    for mistake in without(fit, STYLE):
        if rules_for(mistake).search:  # No one move is at fault, so what is left stands for it.
            faults.append(Fault(mistake, seen=rest))
            rest = None
            continue
        scene, seen = _scene(mistake, evidence), None
        if scene and scene.dice in traces:
            seen = _confirmed(scene, traces[scene.dice])
        faults.append(Fault(mistake, scene, seen))
    if not exact and (rest or not faults):
        faults.append(Fault(None, seen=rest))
    return faults
