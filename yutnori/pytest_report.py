"""One report on all the checks of a pytest run, in whichever process they ran.

A check is recorded twice: with no verdict before it starts, and with its result when it ends. So
one whose process dies is still listed.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import msgspec

from oracle.dice import Dice
from reports import files
from reports.findings import FailureKind, Result
from reports.report import Findings
from texts.problems import Problem, os_errors_as
from texts.words import message
from yutnori.checking.comparison import ResultAndAnswers


@dataclass(frozen=True, order=True)
class Origin:
    """Where a check comes from. The report lists the checks in this order."""

    asserted: bool  # By `assert_agrees`, and not by one of the plugin's own tests.
    test: str
    worker: str
    number: int  # Of the call in its process, or else the solver's place among those named.


@dataclass(frozen=True)
class _Record:
    origin: Origin
    result: Result
    answers: list[tuple[Dice, int | FailureKind | None]]
    has_ended: bool


@dataclass(frozen=True)
class _Event:
    record: _Record | None = None
    input_path: str | None = None  # A report's path, which a test has named as its input.


class Recorder:
    """Sends each check, as text, to the process that writes the report."""

    def __init__(
        self, send: Callable[[str], None], paths: Sequence[Path], seed: int, worker: str
    ) -> None:
        self._send, self._paths, self.seed, self._worker = send, paths, seed, worker
        self._calls = count()
        self.test = ""  # The one that is running.

    def new_origin(self) -> Origin:
        return Origin(True, self.test, self._worker, next(self._calls))

    def refuse_reports_among(self, inputs: Sequence[str]) -> None:
        """Raise Problem if a report would replace one of these files, and have that file kept."""
        refusals = []
        for path in self._paths:
            try:
                files.ensure_apart([path], inputs)
            except Problem as problem:
                self._tell(_Event(input_path=str(path)))
                refusals.append(problem)
        if refusals:
            raise refusals[0]

    def expect(self, origin: Origin, name: str) -> None:
        unfinished = Result(name, None, problem=message("test-unfinished"))
        self._tell(_Event(_Record(origin, unfinished, [], has_ended=False)))

    def record(self, origin: Origin, checked: ResultAndAnswers, seed: int) -> None:
        result, answers = checked
        if seed != self.seed:
            result = result.noting(message("own-seed", seed=str(seed)))
        self._tell(_Event(_Record(origin, result, list(answers.items()), has_ended=True)))

    def _tell(self, event: _Event) -> None:
        # Unlike msgspec's encoder, this one takes a file name that is not UTF-8.
        self._send(json.dumps(msgspec.to_builtins(event)))


class Report:
    """Receives the checks, and owns the report's files."""

    def __init__(self, paths: Sequence[Path], inputs: Iterable[str]) -> None:
        files.ensure_writable(paths, inputs)
        self._paths = list(dict.fromkeys(paths))
        self._earlier: dict[Path, bytes] = {}
        self._records: dict[Origin, _Record] = {}
        self.written: list[Path] = []

    def clear(self) -> None:
        """Empty the files of an earlier run, so that not even a killed run leaves them in place."""
        for path in filter(Path.exists, self._paths):
            with os_errors_as("cannot-read", path=str(path)):
                self._earlier[path] = path.read_bytes()
            files.write_bytes(path, b"")

    def receive(self, text: str) -> None:
        event = msgspec.convert(json.loads(text), _Event)
        # A worker that replaces a dead one expects the checks that have ended too.
        if (record := event.record) and (record.has_ended or record.origin not in self._records):
            self._records[record.origin] = record
        if event.input_path and (path := Path(event.input_path)) in self._paths:
            self._paths.remove(path)
            files.write_bytes(path, self._earlier.get(path, b""))

    def checks(self) -> dict[Origin, ResultAndAnswers]:
        """Return the checks in order. Where solvers share a name, their tests tell them apart."""
        names = Counter(record.result.name for record in self._records.values())
        taken: Counter[str] = Counter()
        checks = {}
        for origin, record in sorted(self._records.items()):
            name = record.result.name
            if names[name] > 1 and origin.test:
                name = f"{name} ({origin.test})"
            taken[name] += 1
            if taken[name] > 1:
                name = f"{name} ({taken[name]})"
            checks[origin] = ResultAndAnswers(
                replace(record.result, name=name), dict(record.answers)
            )
        return checks

    def write(self, findings: Findings) -> None:
        for path in self._paths:
            findings.save(path)
            self.written.append(path)

    def remove(self) -> None:
        for path in self._paths:
            with os_errors_as("cannot-write", path=str(path)):
                Path(os.path.realpath(path)).unlink(missing_ok=True)
