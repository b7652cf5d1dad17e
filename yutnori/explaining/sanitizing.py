"""Find the line at which a C or C++ program has undefined behaviour, with a sanitizer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from oracle.dice import Dice
from texts.problems import Problem
from texts.words import Message
from yutnori.checking.more import RunCopy
from yutnori.checking.symptoms import at_line, lines_in
from yutnori.running.builds import Unbuildable
from yutnori.running.process import Cancelled
from yutnori.running.solvers import Solver, Source

TRIES = 5  # Inputs. A sanitized run is several times slower than a plain one.
LARGER = 10  # Times the memory limit, for the sanitizer's shadow memory and quarantine.
_ERROR = re.compile(
    r".*(?:runtime error: (?P<undefined>.*)|ERROR: AddressSanitizer: (?P<kind>[\w-]+))"
)


def sanitizer_error(solver: Solver, inputs: Sequence[Dice], run_copy: RunCopy) -> Message | None:
    """Return the first error that a sanitizer finds, or None, as when the compiler has none."""
    if not (isinstance(solver, Source) and solver.language.sanitized_build and inputs):
        return None
    limits = replace(solver.limits, megabytes=solver.limits.megabytes * LARGER)
    sanitized = replace(solver, sanitized=True, limits=limits, own_way=None)
    with suppress(Unbuildable, Problem, Cancelled):
        for run in run_copy(sanitized, inputs[:TRIES]):
            if error := _error_in(run.printed, solver):
                return error
    return None


def _error_in(printed: str, solver: Source) -> Message | None:
    error = _ERROR.search(printed)
    if not error:
        return None
    lines = lines_in(printed[error.start() :], solver)
    if not lines:
        return None
    without_addresses = re.sub(r" ?0x[0-9a-f]+", "", error["undefined"] or error["kind"])
    return at_line("sanitizer-says", solver, lines[0], detail=without_addresses[:120])
