"""What a result says in words: why a run gave no answer, and what a judge would do differently."""

import os
import re
from collections.abc import Iterator

from texts.words import Message, message
from yutnori.checking.verdicts import FAILURE_KINDS
from yutnori.languages.language import Limits
from yutnori.languages.sources import relative
from yutnori.running.builds import Build
from yutnori.running.process import OUTPUT_LIMIT
from yutnori.running.runs import Failure
from yutnori.running.solvers import Solver, Source
from yutnori.sandbox.entrance import MOST_TASKS

COMPILER_LINES = 12  # Half a screen. Later errors mostly follow from the first.
SLOW_SECONDS = 1  # Half the judge's limit for C++. From here on, speed gets a note.


def cause_of(failure: Failure, limits: Limits) -> Message:
    detail = failure.detail
    cause = {
        "cpu": message("over-cpu", limit=limits.seconds),
        "clock": message("over-clock", limit=limits.clock),
        "memory": message("over-memory", limit=limits.megabytes),
        "tasks": message("over-tasks", limit=MOST_TASKS),
        "signal": message("signal" if str(detail).startswith("SIG") else "ended-by", name=detail),
        "status": message("exit-status", status=detail),
        "raised": message("raised", name=detail),
        "output": message("over-output", limit=OUTPUT_LIMIT >> 20),
        "returned": message("not-an-integer", value=detail),
        "huge": message("huge-answer", value=detail),
        "silent": message("no-output"),
        "unreadable": message("not-a-number"),
        "count": message("batch-count", answers=detail, inputs=failure.batch),
    }[failure.how]
    return message("batch-only", cause=cause) if failure.batch else cause


def shortened_output(failure: Failure) -> str:
    text = re.sub(r"(?m)^ +at .*node:internal.*\n", "", failure.output)  # They hide the error.
    lines = [
        line if len(line) < 200 else f"{line[:130]} ... {line[-60:]}" for line in text.split("\n")
    ]
    head = 4
    tail = 4 if FAILURE_KINDS[failure.how] == "bad-output" else 8  # A traceback ends in its error.
    if len(lines) > head + tail + 1:
        lines[head:-tail] = ["..."]
    return "\n".join(lines)


def first_errors(said: str) -> str:
    """Return the compiler's first lines, skipping warnings that would push out the first error."""
    lines = [line[:200] for line in said.splitlines()]
    first = next((i for i, line in enumerate(lines) if re.search(r"\berror[:\[]", line)), 0)
    start = 0 if first < COMPILER_LINES // 2 else first
    return "\n".join(lines[start : start + COMPILER_LINES])


def judges_notes(solver: Solver, build: Build, slowest: float | None) -> Iterator[Message]:
    """Yield notes on how the judge would treat this program differently from us."""
    if not isinstance(solver, Source):
        return
    language, folder = solver.language, os.path.dirname(solver.path)
    others = [relative(path, folder) for path in solver.files if path != solver.path]
    yield from language.notes(solver.text, others, build.main)
    if build.lenient and language.lenient_build:
        yield language.lenient_build[1]
    if others:
        yield message("several-files", names=", ".join(map(os.path.basename, others[:5])))
    if language.when_slow and not solver.python and (slowest or 0) > SLOW_SECONDS:
        yield language.when_slow()
