"""Runs instrumented copies of a solver. Whatever goes wrong here only means no trace."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from oracle.dice import SAMPLES, Dice
from oracle.rules import RULES
from texts.encoding import decode
from texts.problems import Problem
from yutnori.checking.more import RunCopy
from yutnori.explaining.tracing import orders
from yutnori.explaining.tracing.orders import LONG, MOST_SITES, ON, SHORT, Events
from yutnori.explaining.tracing.reading import HIGH, Reading, Style, surveyed, totals, unsurveyed
from yutnori.explaining.tracing.sites import Role, instrumenting, sites_of
from yutnori.explaining.tracing.styles import trace_of
from yutnori.explaining.tracing.traces import TracedPlays
from yutnori.languages import sources
from yutnori.languages.syntax import Parsed, TooLarge, rewritten
from yutnori.running.builds import Unbuildable
from yutnori.running.process import Cancelled
from yutnori.running.runs import Run
from yutnori.running.solvers import Function, Solver, Source

SURVEYS = 3  # A program may do much else before it adds up a score.
SURVEYED = SAMPLES[0]
BEGINNING = 14  # The size of a log that holds a program's first plays.
# Logging costs an instrumented copy time, and memory for its log.
SLOWER = 4  # Times the time limit.
LARGER = 100  # More megabytes.

Why = Literal["unbuilt", "no-total", "differs", "unread", "too-large"]


class NoTrace(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


class Tracer:
    """Traces one solver. The constructor and `beginning` may raise NoTrace."""

    def __init__(self, solver: Solver, run_copy: RunCopy) -> None:
        assert isinstance(solver, Source | Function)
        self.solver, self._run_copy = solver, run_copy
        try:
            self.files = solver.files or sources.gather([Path(solver.path)])
        except Problem:
            raise NoTrace("unbuilt") from None
        try:
            self.parsed = Parsed(decode(self.files[solver.path]), solver.language)
        except TooLarge:
            raise NoTrace("too-large") from None
        self.sites = sites_of(self.parsed)
        if not (len(self.sites) < MOST_SITES and unsurveyed(self.sites).sums):
            raise NoTrace("no-total")
        self.reading = self._surveyed()

    def traces(self, answers: Mapping[Dice, int]) -> dict[Dice, TracedPlays | Why]:
        """Return the trace of each input, or the reason why there is none.

        The instrumented copy and the trace's best play must both give the original's `answers`.
        """
        try:
            runs = self._run(dict.fromkeys(self.reading.needed, ON), list(answers), LONG)
        except NoTrace as fault:
            return dict.fromkeys(answers, fault.why)
        found: dict[Dice, TracedPlays | Why] = dict.fromkeys(answers, "differs")
        for run in runs:
            if run.answer == (answer := answers[run.dice]):
                events = Events.read(run.log)
                sites = self.reading.best_sites(events, answer)
                trace = trace_of(self.reading, events, run.dice, sites)
                found[run.dice] = trace if trace and trace.best == max(answer, 0) else "unread"
        return found

    def beginning(self, inputs: Sequence[Dice]) -> list[Events]:
        """Return every site's values, for the first moves on each input."""
        runs = self._run(dict.fromkeys(range(len(self.sites)), ON), inputs, BEGINNING)
        return [Events.read(run.log) for run in runs]

    def _run(self, states: Mapping[int, int], inputs: Sequence[Dice], size: int) -> list[Run]:
        solver, limits = self.solver, self.solver.limits
        # One build serves every order. Python needs none, and is far quicker with fewer sites.
        wanted = range(len(self.sites)) if self.parsed.syntax.end else states
        text = rewritten(self.parsed.data, instrumenting(self.parsed, self.sites, wanted))
        copy = replace(
            solver,
            altered=True,
            files=self.files | {solver.path: self.parsed.syntax.with_probe(text).encode()},
            limits=replace(
                limits, seconds=limits.seconds * SLOWER, megabytes=limits.megabytes + LARGER
            ),
            order=orders.order(states, size, size < LONG),
        )
        try:
            return self._run_copy(copy, inputs)
        except (Unbuildable, Problem, Cancelled):
            raise NoTrace("unbuilt") from None

    def _surveyed(self) -> Reading:
        reading, on = unsurveyed(self.sites), set(range(len(self.sites)))
        for _ in range(SURVEYS):
            runs = self._run(dict.fromkeys(on, ON), [SURVEYED], SHORT)
            events = Events.read(runs[0].log if runs else b"")
            reading = surveyed(reading, events, SURVEYED)
            if found := totals(events, events.operands(self.sites), reading.sums):
                return _styled(reading, events, list(found))
            if len(events.site) < 1 << SHORT:
                break
            on -= set(np.flatnonzero(np.bincount(events.site) > 1000).tolist()) - {*reading.needed}
        raise NoTrace("no-total")


def _styled(reading: Reading, events: Events, sums: list[int]) -> Reading:
    """Return the reading with its style of search.

    Some styles show in what is added to, and in which order. Of the others, choose the one that
    gives the most legal plays.
    """
    at_sums = events.at(sums)
    returns = events.at(reading.having(Role.RETURN))
    returned = np.append(-1, events.value[returns])[np.cumsum(returns)[at_sums]]
    result, right = events.value[at_sums], events.operands(reading.sites)[at_sums]
    high = result > HIGH
    if ((returned == np.maximum(right, result - right)) & high).sum() > high.sum() / 2:
        return replace(reading, style=Style.RETURNED)
    if reading.dice and (np.diff(reading.turns(events, at_sums)) >= 0).all():
        return replace(reading, style=Style.LAYERED)
    ranked = events.value[events.at(reading.ranked)]
    tallied = replace(reading, style=Style.TALLIED)
    if result.max() < ranked[ranked < 1000].max(initial=0) and (reading.dice or tallied.undoing):
        styles = [Style.CARRIED, Style.TALLIED]
    else:
        styles = [Style.CARRIED, Style.STACKED] if reading.dice else [Style.CARRIED]

    def legal_less_illegal(style: Style) -> int:
        trace = trace_of(replace(reading, style=style), events, SURVEYED, ())
        return len(trace.tried) - 2 * len(trace.departures(RULES)[0]) if trace else 0

    return replace(reading, style=max(styles, key=legal_less_illegal))
