"""Find the line at which a program goes wrong, from its traceback or from a sanitizer."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from oracle.dice import Dice, simplicity
from reports.words import Message, Problem, message
from yutnori.checking.log import RunCopy, Runs
from yutnori.running.building import Unbuildable
from yutnori.running.process import Cancelled
from yutnori.running.solvers import Solver, Source

TRIES = 5
SLOWER = 10  # A sanitized program gets this many times the memory limit.


def _lines_in(trace: str, solver: Source) -> list[int]:
    name, count = re.escape(os.path.basename(solver.path)), solver.text.count("\n") + 1
    found = re.findall(rf'(?<![\w.-]){name}(?::|", line )(\d+)', trace)
    return [int(each) for each in found if 1 <= int(each) <= count]


def _at(id: str, solver: Source, line: int, **more: str) -> Message:
    return message(id, line=str(line), text=solver.text.split("\n")[line - 1].strip()[:200], **more)


def from_traceback(solver: Solver, runs: Runs) -> Message | None:
    """Return the innermost line of the solver's file in the simplest crash that names one."""
    if not isinstance(solver, Source):
        return None
    for run in sorted(runs.unanswered, key=lambda run: simplicity(run.dice)):
        if not (run.failure and run.failure.how in ("status", "signal", "memory")):
            continue
        if lines := _lines_in(run.failure.output, solver):
            innermost = lines[-1] if solver.language.trace_ends_innermost else lines[0]
            return _at("crashes-at", solver, innermost)
    return None


def from_sanitizer(solver: Solver, inputs: Sequence[Dice], run_copy: RunCopy) -> Message | None:
    """Return the first error that a sanitizer finds, or None, as when the compiler has none."""
    if not (isinstance(solver, Source) and solver.language.sanitized_build and inputs):
        return None
    limits = replace(solver.limits, megabytes=solver.limits.megabytes * SLOWER)
    sanitized = replace(solver, sanitized=True, limits=limits, own_way=None)
    with suppress(Unbuildable, Problem, Cancelled):
        for said in (run.printed for run in run_copy(sanitized, inputs[:TRIES])):
            fault = re.search(r".*(?:runtime error: (.*)|ERROR: AddressSanitizer: ([\w-]+))", said)
            if fault and (found := _lines_in(said[fault.start() :], solver)):
                detail = re.sub(r" ?0x[0-9a-f]+", "", fault[1] or fault[2])[:120]
                return _at("sanitizer-says", solver, found[0], detail=detail)
    return None
