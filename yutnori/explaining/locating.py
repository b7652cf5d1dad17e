"""Where a fault is in the source."""

from dataclasses import replace

import numpy as np

from oracle.compiled import Ints
from oracle.mistakes import Fit, Mistake, without
from oracle.plays import BLOCKED, TURN, every_play
from yutnori.explaining.faults import Departing, Fault, played
from yutnori.explaining.suspects import Suspects
from yutnori.languages.syntax import line
from yutnori.tracing.lines import Contrast, compared
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import NoTrace, Tracer
from yutnori.tracing.traces import TracedPlays

TELLING = 0.25  # A fact with a lower score is not worth a line.


def _after(trace: TracedPlays, nodes: Ints) -> Ints:
    return np.flatnonzero(np.isin(trace.ends(trace.moves), nodes)) + 1


def _contrasts(mistake: Mistake | None, seen: Departing, fit: Fit) -> list[Contrast]:
    """Where it departs, and where a piece is blocked, each against where that is not so."""
    trace, moves = seen.trace, seen.trace.moves
    rows = every_play(trace.dice, played(fit))
    nodes, going_on = trace.ends(trace.keys(rows)), trace.scored >> 6
    blocked = np.intersect1d(nodes[rows[:, BLOCKED] > 0], going_on)
    always = np.setdiff1d(blocked, nodes[rows[:, BLOCKED] == 0])
    free = np.setdiff1d(np.intersect1d(nodes[rows[:, TURN] < 9], going_on), blocked)
    refusing = Contrast(_after(trace, always), _after(trace, free))
    if seen.kind == "illegal":
        # A move that gains nothing repeats a key, so only each key's first event is the move.
        departing = np.flatnonzero(np.isin(moves, seen.keys))
        _, firsts = np.unique(moves[departing], return_index=True)
        departing = np.sort(departing[firsts])
        if mistake and mistake.kind == "passing" and (np.diff(moves) == 0).any():
            # The program adds up its zeros too, so the pass is the event before the gain.
            departing = departing[moves[departing - 1] == moves[departing] >> 6] - 1
        # A fault may be at work in a play whose gains look legal. Then more plays have its key.
        sound = played(without(fit, mistake) if mistake else fit)
        keys, counts = np.unique(trace.keys(rows), return_counts=True)
        others = np.sort(trace.keys(every_play(trace.dice, sound)))
        alike = np.searchsorted(others, keys, "right") - np.searchsorted(others, keys) == counts
        clean = np.isin(moves, keys[alike])
        return [
            Contrast(departing, np.flatnonzero(clean & np.roll(clean, 1))),
            refusing,
        ]
    if seen.cut_off:
        early = np.intersect1d(trace.ends(trace.cut_off), nodes[rows[:, TURN] < 10])
        return [Contrast(_after(trace, early), _after(trace, going_on)), refusing]
    parents = seen.keys >> 6
    near = np.union1d(_after(trace, parents), np.flatnonzero(np.isin(moves >> 6, parents)))
    return [Contrast(near, np.arange(len(moves))), refusing]


def located(fault: Fault, fit: Fit, tracer: Tracer) -> Fault:
    if not (seen := fault.seen):
        return fault
    scoring = tracer.sites[seen.trace.move_sites[0]].line
    try:
        scored, moves, entries = compared(tracer, seen.trace, _contrasts(fault.mistake, seen, fit))
    except NoTrace:
        return replace(fault, line=scoring if seen.kind == "illegal" else None)
    facts = [[fact for fact, score in each if score > TELLING] for each in scored]
    suspects = Suspects(tracer, list(seen.trace.move_sites), facts, entries)
    nodes = suspects.of(fault.likeness, seen.play, seen.kind == "missed")
    lines = list(dict.fromkeys(map(line, nodes)))
    sites = (tracer.sites[fact.site] for each in facts for fact in each)
    refusing = next((s.line for s in sites if s.role is Role.TEST and [s.line] == lines[:1]), None)
    at = (moves[0] or scoring) if seen.kind == "illegal" else refusing
    return replace(fault, line=at, lines=lines, facts=facts, entries=entries)
