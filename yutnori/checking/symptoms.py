"""What the failing runs show by themselves, with no further run."""

import os
import re

from oracle.dice import simplicity
from texts.words import Message, message
from yutnori.checking.explainer import Explained
from yutnori.checking.history import History
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver, Source

LIKELY_ANSWERS = range(30, 1000)  # Under wrong rules too. Counts and flags lie below.
QUOTED = 200  # Characters of a line of source.


def left_unread(runs: History) -> bool:
    return all(run.unread for run in runs.failing)


def _silent(runs: History) -> bool:
    return all(run.failure and run.failure.how == "silent" for run in runs.failing)


def _ends_in_the_answer(run: Run, runs: History) -> bool:
    output = run.failure.output if run.failure and run.failure.how == "unreadable" else ""
    return re.findall(r"-?\d+", output)[-1:] == [str(runs.expected(run.dice))]


def never_sees_the_dice(runs: History) -> bool:
    return left_unread(runs) and not any(run.exceeded_a_limit for run in runs.failing)


def plain_cause(solver: Solver, runs: History) -> Message | None:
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


def at_line(id: str, solver: Source, line: int, **more: str) -> Message:
    """Return a message that quotes a line of the solver."""
    quoted = solver.text.split("\n")[line - 1].strip()[:QUOTED]
    return message(id, line=str(line), text=quoted, **more)


def lines_in(trace: str, solver: Source) -> list[int]:
    """Return the lines of the solver's file that a stack trace names, in its order."""
    name = re.escape(os.path.basename(solver.path))
    named = map(int, re.findall(rf'(?<![\w.-]){name}(?::|", line )(\d+)', trace))
    last_line = solver.text.count("\n") + 1
    return [line for line in named if 1 <= line <= last_line]


def from_traceback(solver: Solver, runs: History) -> Message | None:
    """Return the innermost line of the solver's file in the simplest crash that names one."""
    if not isinstance(solver, Source):
        return None
    for run in sorted(runs.unanswered, key=lambda run: simplicity(run.dice)):
        if not (run.failure and run.failure.how in ("status", "signal", "memory")):
            continue
        if lines := lines_in(run.failure.output, solver):
            innermost = lines[-1] if solver.language.trace_ends_innermost else lines[0]
            return at_line("crashes-at", solver, innermost)
    return None


def explained(solver: Solver, runs: History) -> Explained:
    """Explain the failure of a solver that may not be run again."""
    cause = plain_cause(solver, runs) or from_traceback(solver, runs)
    return Explained(cause, shows_a_play=not (cause and never_sees_the_dice(runs)))
