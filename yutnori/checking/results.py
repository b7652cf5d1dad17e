"""Turn the runs in a log into a result, with its verdict and its messages."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

from oracle import suite
from oracle.dice import Dice, simplicity
from oracle.search import best_play
from reports.findings import Coverage, Discrepancy, FailureKind, Replay, Result, Verdict
from texts.words import Message, message
from yutnori.checking.denials import denial
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.remarks import cause_of, first_errors, judges_notes, shortened_output
from yutnori.checking.verdicts import FAILURE_KINDS, verdict_of
from yutnori.running.builds import Build, Unbuildable
from yutnori.running.runs import Failure
from yutnori.running.solvers import Command, Solver, Source

Answers = dict[Dice, int | FailureKind | None]


def _sha256(solver: Solver) -> str | None:
    """Return the hash of the source file or executable, or None for a callable or a --command."""
    if isinstance(solver, Command) and not solver.is_executable:
        return None
    path = solver.argv[0] if isinstance(solver, Command) else solver.path
    with suppress(OSError):
        content = solver.files[path] if path in solver.files else Path(path).read_bytes()
        return hashlib.sha256(content).hexdigest()
    return None


def unbuilt(solver: Solver, fault: Unbuildable) -> Result:
    verdict: Verdict = "compile-error"
    output = fault.output
    if not isinstance(fault.why, Failure):
        ids = {"errors": "compile-failed", "limit": "compile-limit", "no-main": "java-no-main"}
        cause, output = message(ids[fault.why]), first_errors(output)
    elif fault.why.how == "raised":
        cause = message("import-raised", name=fault.why.detail)
    else:
        verdict = FAILURE_KINDS[fault.why.how]
        cause = message("import-failed", cause=cause_of(fault.why, solver.limits))
    return Result(
        solver.name,
        verdict,
        cause=cause,
        output=output,
        notes=(*denial(solver, [fault.output]), *judges_notes(solver, Build(), None)),
        arguments=solver.arguments,
        time_limit=solver.limits.seconds,
        sha256=_sha256(solver),
    )


def _discrepancies(log: Log) -> Iterator[Discrepancy]:
    # A flaky solver's other failures may not happen again, so they show nothing.
    differing = [run for run in log.runs.failing if run.dice in log.runs.other_answers]
    for run in sorted(differing or log.runs.failing, key=lambda run: simplicity(run.dice)):
        again = log.runs.other_answers.get(run.dice)
        expected = log.runs.expected(run.dice)
        found = Discrepancy(run.dice, expected, run.answer, other_answer=again, printed=run.printed)
        if failure := run.failure:
            cause, output = cause_of(failure, log.solver.limits), shortened_output(failure)
            fault, alone = FAILURE_KINDS[failure.how], not failure.batch
            found = replace(found, fault=fault, cause=cause, output=output, alone=alone)
        yield found


def _why_no_verdict(log: Log, essential: Collection[Dice]) -> Message:
    if log.budget.interrupted():
        return message("unfinished", count=len(log.runs))
    needed = set(essential)
    return message("cut-short", count=len(needed.intersection(log.runs)), needed=len(needed))


def result_of(log: Log, essential: Collection[Dice] = ()) -> Result:
    """Return the result of the runs alone. Without the `essential` inputs, it cannot agree."""
    verdict = verdict_of(log.runs, () if log.budget.interrupted() else essential)
    solver = log.solver
    failures = [run.failure for run in log.runs.failing if run.failure]
    outputs = [f"{failure.detail} {failure.output}" for failure in failures]
    seconds = [run.seconds for run in log.runs.values()]
    slowest = round(max(seconds), 4) if seconds else None
    result = Result(
        solver.name,
        verdict,
        runs=len(log.runs),
        discrepancies=tuple(_discrepancies(log)),
        problem=None if verdict else _why_no_verdict(log, essential),
        notes=(*denial(solver, outputs), *judges_notes(solver, log.runner.build, slowest)),
        arguments=solver.arguments,
        slowest=slowest,
        median=round(median(seconds), 6) if seconds else None,
        sha256=_sha256(solver),
        time_limit=solver.limits.seconds,
        patchable=isinstance(solver, Source) and bool(solver.language.syntax),
    )
    return with_play(result.noting(message("flaky")) if verdict == "flaky" else result)


def with_play(result: Result) -> Result:
    """Add a best play for the simplest discrepancy, where a rule could be at fault."""
    if result.verdict == "wrong" and result.simplest_failure:
        return replace(result, play=best_play(result.simplest_failure.dice))
    return replace(result, play=())


def coverage(log: Log, inputs: Inputs, drawn: Sequence[Dice], traced: bool) -> Coverage | None:
    data = suite.load()
    ran_the_core = log.runs.keys() >= set(data.core)
    if not (ran_the_core or traced):
        return None
    return Coverage(
        mistakes=data.harmful,
        examples=inputs.drawing.count,
        examples_run=sum(dice in log.runs for dice in drawn),
        wide=len(data.wide),
        wide_run=sum(dice in log.runs for dice in data.wide),
        by_traces=not ran_the_core,
    )


def replay(log: Log, inputs: Inputs) -> Replay | None:
    if not (earlier := inputs.replayed_for(log.solver.name)):
        return None
    failing = sum(map(log.runs.fails, earlier))
    run = sum(dice in log.runs for dice in earlier)
    return Replay(inputs=len(earlier), fixed=run - failing, failing=failing)


def answers_of(log: Log) -> Answers:
    return {
        dice: FAILURE_KINDS[run.failure.how] if run.failure else run.answer
        for dice, run in log.runs.items()
    }
