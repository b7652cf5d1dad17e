"""What is known about a solver: its answers, and its traces if it can be traced."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

from oracle.compiled import answers
from oracle.dice import Dice, simplicity
from oracle.mistakes import Fit, rules_for
from oracle.rules import RULES
from yutnori.checking.budget import Phase
from yutnori.checking.history import History
from yutnori.checking.more import RunCopy, RunMore
from yutnori.explaining.tracing.tracer import NoTrace, Tracer, Why
from yutnori.explaining.tracing.traces import TracedPlays
from yutnori.running.solvers import Solver, can_trace

EVENTS_TO_START = 600_000  # What a traced run costs before its first event.
AT_ONCE = 4  # Traces. It is fixed, so that the evidence does not depend on the number of jobs.
OUT_OF_REACH = 2**62  # No play scores so much, under any rules.
CLEAN_KEPT = 2  # Of the traces with no departure. The rest would only slow the search.


@dataclass(frozen=True)
class Evidence:
    answers: Mapping[Dice, int] = field(default_factory=dict)
    traces: tuple[TracedPlays, ...] = ()
    tracer: Tracer | None = None
    traced: Mapping[Dice, int | Why] = field(default_factory=dict)  # Its plays, or why it has none.
    clean: frozenset[Dice] = frozenset()  # The inputs whose traces have no departure.
    events: int = 0
    why_no_tracer: Why | None = None

    @cached_property
    def scores(self) -> dict[Dice, int]:
        """Return the answers as the engines would give them.

        With no complete play, an engine gives 0, and a program gives what its best began as. That
        is one number, so only a program's sole answer below 1 can stand for it. Answers that no
        play could score are brought within the range of an array, where they match nothing.
        """
        lowest = {answer for answer in self.answers.values() if answer < 1}
        no_play = lowest if len(lowest) == 1 else set()
        return {
            dice: 0 if answer in no_play else max(-OUT_OF_REACH, min(answer, OUT_OF_REACH))
            for dice, answer in self.answers.items()
        }

    def misses(self, fit: Fit) -> list[Dice]:
        """Return the inputs whose answers these mistakes do not give, the simplest first."""
        theirs = answers(list(self.answers), rules_for(*fit)).tolist()
        given = zip(self.scores.items(), theirs, strict=True)
        return sorted((dice for (dice, got), fitted in given if got != fitted), key=simplicity)

    @property
    def prunes(self) -> bool:
        """Return whether every trace shows pruning, which also holds where there is none."""
        return all(trace.prunes for trace in self.traces)

    @property
    def why_no_trace(self) -> Why | None:
        reasons = (outcome for outcome in self.traced.values() if isinstance(outcome, str))
        return None if self.traces else next(reasons, self.why_no_tracer)

    def with_trace(self, trace: TracedPlays) -> "Evidence":
        is_clean = not any(map(len, trace.departures(RULES)))
        is_kept = not is_clean or len(self.clean) < CLEAN_KEPT
        return replace(
            self,
            traces=(*self.traces, trace) if is_kept else self.traces,
            traced={**self.traced, trace.dice: len(trace.tried)},
            clean=self.clean | {trace.dice} if is_clean else self.clean,
            events=self.events + trace.events + EVENTS_TO_START,
        )


class Gather(Protocol):
    """A function that returns the evidence after more runs, within the phase's budget."""

    def __call__(
        self, evidence: Evidence, run: Iterable[Dice], phase: Phase, *, trace: bool = False
    ) -> Evidence: ...


def first_evidence(solver: Solver, runs: History, run_copy: RunCopy) -> Evidence:
    if not can_trace(solver):
        return Evidence(runs.answers)
    try:
        return Evidence(runs.answers, tracer=Tracer(solver, run_copy))
    except NoTrace as fault:
        return Evidence(runs.answers, why_no_tracer=fault.why)


def gather(
    more: RunMore, evidence: Evidence, run: Iterable[Dice], phase: Phase, *, trace: bool = False
) -> Evidence:
    inputs = list(dict.fromkeys(run))
    evidence = replace(evidence, answers=more.ask(inputs, phase).answers)
    # Where the first traces cannot be read, more would only cost time.
    gave_up = evidence.traced and not evidence.traces
    if not (trace and evidence.tracer) or gave_up or more.lab.budget.spent(phase):
        return evidence
    new = [dice for dice in inputs if dice in evidence.answers and dice not in evidence.traced]
    traces = evidence.tracer.traces({dice: evidence.answers[dice] for dice in new})
    for dice, found in traces.items():
        if isinstance(found, str):
            evidence = replace(evidence, traced={**evidence.traced, dice: found})
        else:
            evidence = evidence.with_trace(found)
    return evidence


def traced_until(
    enough: Callable[[Evidence], object],
    evidence: Evidence,
    inputs: Sequence[Dice],
    phase: Phase,
    gather: Gather,
) -> Evidence:
    """Trace a few inputs at a time, until `enough` holds, unless the solver gives no traces."""
    waiting = [dice for dice in inputs if dice not in evidence.traced]
    while waiting and evidence.traces and not enough(evidence):
        evidence = gather(evidence, waiting[:AT_ONCE], phase, trace=True)
        del waiting[:AT_ONCE]
    return evidence
