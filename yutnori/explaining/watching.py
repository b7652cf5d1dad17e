"""The traces of one solver, and the mistakes that account for them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from oracle import suite
from oracle.dice import Dice, simplicity
from oracle.mistakes import rules_for
from oracle.rules import NotModelled
from reports import findings, names
from reports.words import Message, message
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.log import Ask, RunCopy, Runs
from yutnori.explaining import departures
from yutnori.explaining.answers import misses
from yutnori.explaining.confirming import witnesses
from yutnori.explaining.fitting import RARE_RACES, Fit, search
from yutnori.explaining.plays import Plays, prunes
from yutnori.running.solvers import Solver
from yutnori.tracing.tracer import NoTrace, Tracer
from yutnori.tracing.traces import Trace

FIRST, TO_EXPLAIN = 2, 12  # Inputs to trace before anything else, and for a wrong solver.
# Tracing stops after so many events, so that its cost does not depend on the clock.
MOST_EVENTS, EVENTS_TO_EXPLAIN, EVENTS_TO_START = 30_000_000, 9_000_000, 600_000
KEPT = 8  # Traces with departures are kept, and so many are enough.


class Watch:
    def __init__(
        self, solver: Solver, runs: Runs, ask: Ask, run_copy: RunCopy, budget: Budget
    ) -> None:
        self.runs, self._ask, self._budget = runs, ask, budget
        self.tracer: Tracer | None = None
        self.why_none: Message | None = None
        self.traces: list[Trace] = []
        self.fits: list[Fit] = [()]  # The best, and then its rivals.
        self.located: list[departures.Located] = []
        self.exact = True  # That fit leaves no departure.
        self._plays: dict[Dice, int] = {}  # For each input that was traced.
        self._events, self._fitted = 0, (0, 0)
        try:
            self.tracer = Tracer(solver, run_copy)
        except NoTrace as fault:
            self._distrust(fault)

    def _distrust(self, fault: NoTrace) -> None:
        self.tracer, self.traces, self.fits = None, [], [()]
        self.why_none = message("no-trace", why=message(f"no-trace-{fault.why}"))

    def _trace(self, inputs: Iterable[Dice]) -> None:
        new = [dice for dice in dict.fromkeys(inputs) if dice not in self._plays]
        if not (self.tracer and new):
            return
        self._ask(new, Phase.ESSENTIAL)
        given = {dice: answer for dice in new if (answer := self.runs.answers.get(dice))}
        try:
            traces = self.tracer.traces(given)
        except NoTrace as fault:
            return self._distrust(fault)
        for trace in traces:
            self._plays[trace.dice] = len(trace.tried)
            self._events += trace.events + EVENTS_TO_START
            departs = Plays([trace]).loss(rules_for(*self.fits[0], lanes=True)) > 0
            telling = departs or self.runs.fails(trace.dice)
            if telling or len(self.traces) < FIRST:
                self.traces.append(trace)
                self.exact &= not departs

    def _trace_more(self, count: int, events: int, phase: Phase) -> None:
        """A few at a time, as far as the inputs, the events and the budget go."""
        waiting = [dice for dice in suite.traced()[:count] if dice not in self._plays]
        while waiting and self.traces and not self._budget.spent(phase):
            room = (events - self._events) * len(self._plays) // self._events
            if room < 1 or len(self.traces) >= KEPT:
                break
            now, waiting = waiting[: min(room, 8)], waiting[min(room, 8) :]
            self._trace(now)

    def fit(self, rare_races: int = RARE_RACES) -> None:
        state = len(self.traces), rare_races
        if self.traces and not (self.exact or self.traces[0].layered) and state != self._fitted:
            evidence, stop, self._fitted = (
                Plays(self.traces),
                self._budget.for_fitting().spent,
                state,
            )
            self.fits = search(evidence, stop, self.fits[0], rare_races)
            self.exact = not evidence.loss(rules_for(*self.fits[0], lanes=True))

    def look_for_faults(self, thoroughly: bool) -> None:
        """Trace, and where a mistake shows, run the inputs on which it should be wrong."""
        self._trace(suite.traced()[:FIRST])
        if thoroughly and self.traces and not prunes(self.traces[0]):
            self._trace_more(len(suite.traced()), MOST_EVENTS, Phase.ANY)
        if not (self.runs.failing or self.exact):
            self.fit()
            for fit in self.fits:
                if not self.runs.failing:
                    self._ask(witnesses(fit), Phase.ESSENTIAL, until=lambda: self.runs.failing)

    def look_into(self, failing: Sequence[Dice]) -> None:
        """For a solver that is wrong on these inputs. Only the usual mistakes are fitted yet."""
        self._trace([*failing[:1], *suite.traced()[:FIRST]])
        self.fit(rare_races=0)
        self._trace_more(TO_EXPLAIN, EVENTS_TO_EXPLAIN, Phase.GATHERING)

    @property
    def departs(self) -> bool:
        return bool(self.fits[0]) or not self.exact

    def sure(self) -> Fit:
        return Plays(self.traces).sure_of(self.fits[0]) if self.traces else ()

    def contradicts(self, fit: Fit) -> bool:
        """Whether the traces are further from these mistakes than from the true rules."""
        with suppress(NotModelled):
            if self.traces:
                loss = Plays(self.traces).loss
                return loss(rules_for(*fit, lanes=True)) > loss(rules_for(lanes=True))
        return False

    def shown(self, fit: Fit) -> findings.Trace | None:
        """The departures, as due to these mistakes. An answer that they miss shows one more."""
        self._trace(sorted(misses(fit, self.runs.answers), key=simplicity)[:2])
        if not (self.tracer and self.traces):
            return None
        with suppress(NotModelled):
            self.located = departures.located(self.tracer, self.traces, fit)
        shown = (departures.departure(each, self.tracer, fit) for each in self.located)
        found = tuple(each for each in shown if each.play)
        source = self.tracer.parsed.data.decode() if found else ""
        return findings.Trace(len(self._plays), sum(self._plays.values()), found, source)

    def beside_agreement(self) -> tuple[findings.Trace | None, list[Message]]:
        """For a solver that was right on every input: the mistakes that change no answer."""
        if not self.traces:
            return None, []
        harmless = (
            self.fits[0] if self.exact and self.fits[0] and not witnesses(self.fits[0]) else ()
        )
        notes = [message("harmless-departure", mistake=names.mistake(each)) for each in harmless]
        return findings.Trace(len(self._plays), sum(self._plays.values())), notes
