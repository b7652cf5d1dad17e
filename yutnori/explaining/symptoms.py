"""What the failing runs show by themselves, with no further run."""

import re
from dataclasses import replace

from reports.findings import Result
from reports.words import Message, message
from yutnori.checking import results
from yutnori.checking.log import Log, Runs
from yutnori.explaining import crashes
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver, Source


def left_unread(runs: Runs) -> bool:
    return all(run.unread for run in runs.failing)


def _silent(runs: Runs) -> bool:
    return all(run.failure and run.failure.how == "silent" for run in runs.failing)


def _ends_in_the_answer(run: Run, runs: Runs) -> bool:
    output = run.failure.output if run.failure and run.failure.how == "unreadable" else ""
    return re.findall(r"-?\d+", output)[-1:] == [str(runs.expected(run.dice))]


def never_sees_the_dice(runs: Runs) -> bool:
    return left_unread(runs) and not any(run.passed_a_limit for run in runs.failing)


def plain_cause(solver: Solver, runs: Runs) -> Message | None:
    """Return one cause for every failure, if the runs so far show it."""
    if left_unread(runs) and _silent(runs) and isinstance(solver, Source):
        function = solver.language.only_function(solver.text)
        if function and solver.arguments:
            return message("only-a-function", solver=f"{solver.arguments[0]}:{function}")
    ends = [(run.failure.how, run.failure.printed) for run in runs.failing if run.failure]
    if ends == [("status", runs.expected(run.dice)) for run in runs.failing]:
        return message("right-but-status")
    if all(_ends_in_the_answer(run, runs) for run in runs.failing):
        return message("prints-more-somewhere")
    if left_unread(runs) and (_silent(runs) or len(runs.wrong) == len(runs.failing)):
        return message("never-reads")
    return None


def result_of(log: Log) -> Result:
    """Return the result of a solver that has failed, and may not be run again."""
    result = results.result_of(log)
    cause = plain_cause(log.solver, log.runs) or crashes.from_traceback(log.solver, log.runs)
    if cause and never_sees_the_dice(log.runs):
        return replace(result, cause=cause, play=())
    return replace(result, cause=cause)
