"""`grade`: every student's program on the same inputs."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from oracle.dice import Dice
from reports import classes, files
from reports.classes import Grade
from reports.findings import Facts, Result
from reports.words import Message, Problem, Words, message, os_errors_as
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import compare
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log, Runs
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.checking.results import coverage, result_of
from yutnori.grading import archives, kept, records, students, submissions
from yutnori.grading.records import SHEET, digest
from yutnori.grading.students import Submission
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.solvers import Source

INDEX, PAGES, KEPT = "index.html", "students", ".results"
HOPELESS = 8


def _is_hopeless(runs: Runs) -> bool:
    """It has answered none of its first inputs, or read none of them."""
    unread = (run.unread for run in runs.values())
    return len(runs) == HOPELESS and (len(runs.unanswered) == HOPELESS or all(unread))


def _page_names(students: Sequence[str]) -> dict[str, str]:
    """Distinct even where the case of letters is ignored."""
    names: dict[str, str] = {}
    for student in students:
        name, count = submissions.safe_name(student), 1
        while (page := name if count == 1 else f"{name} ({count})").casefold() in names:
            count += 1
        names[page.casefold()] = page
    return {
        student: f"{PAGES}/{name}.html"
        for student, name in zip(students, names.values(), strict=True)
    }


@dataclass
class _Grader:
    into: Path
    options: Options
    inputs: Inputs
    common: Sequence[Dice]
    pool: Pool
    say: Words
    keep: Callable[[str, Result], object]

    def __post_init__(self) -> None:
        described = repr((self.common, self.options.budget, self.inputs.nothing_else))
        self._setting = digest(described.encode())
        self._toolchains: dict[str, str] = {}  # By language.
        self.checked: list[str] = []  # The students whose results were not kept.
        self._checking: dict[Path, Lock] = {}

    def grade(
        self, student: str, handed_in: Submission, solver: Source | Problem | None, page: str
    ) -> Grade:
        grade, findings = Grade(student, page, len(self.common)), None
        unused = list(map(submissions.name_of, handed_in.superseded))
        if isinstance(solver, Problem):
            grade = replace(
                grade, verdict="not-graded", reason=solver.message, notes=(solver.message,)
            )
        elif solver:
            findings, right = self._checked(student, solver)
            grade = classes.graded(grade, findings.solvers[0], right)
            self.keep(student, findings.solvers[0])
            names = map(submissions.name_of, handed_in.entries)
            unused += [n for n in names if os.path.join(submissions.HOME, n) not in solver.files]
        notes = [
            *handed_in.notes,
            *[message("files-unused", names=", ".join(unused))] * bool(unused),
        ]
        grade = replace(grade, notes=(*grade.notes, *notes), guesses=tuple(handed_in.notes))
        if grade.verdict or not (self.pool.interrupted.is_set() and (self.into / page).exists()):
            files.write_text(self.into / page, classes.student_page(grade, findings, self.say))
        return grade

    def _toolchain(self, solver: Source) -> str:
        if solver.language.name not in self._toolchains:
            with suppress(Problem, Cancelled), closing(Runner(solver)) as runner:
                self._toolchains[solver.language.name] = runner.toolchain(
                    self.pool.interrupted.is_set
                )
        return self._toolchains.get(solver.language.name, "")

    def _checked(self, student: str, given: Source) -> tuple[Facts, int]:
        solver = naming.with_options(given, self.options)
        assert isinstance(solver, Source)
        path = kept.path_for(self.into / KEPT, solver, self._setting)
        with self._checking.setdefault(path, Lock()):
            if found := kept.load(path, self._toolchain(solver)):
                return found
            self.checked.append(student)
            budget = Budget(self.options.budget, self.pool.interrupted)
            with closing(Runner(solver, right=self.inputs.expected)) as runner:
                examined = crosscheck.examine(
                    runner, self.inputs, self.pool, budget, SILENT, self._examine
                )
            result, log = examined
            right = (
                sum(dice in log.runs and not log.runs.fails(dice) for dice in self.common)
                if log
                else 0
            )
            findings = compare(self.inputs.seed, [result], [examined.answers])
            if not (result.problem or self.pool.interrupted.is_set()):
                kept.save(path, findings, right, self._toolchain(solver))
            elif not (log and log.runs.keys() >= set(self.common)):
                # A count of right answers that was cut short must not pass for a grade.
                problem = result.problem or message("not-finished")
                return replace(findings, solvers=(Result(result.name, None, problem=problem),)), 0
            return findings, right

    def _examine(self, log: Log, inputs: Inputs) -> Result:
        log.ask(
            self.common,
            Phase.ESSENTIAL,
            until=lambda: log.runs.too_costly or _is_hopeless(log.runs),
        )
        if not log.runs.failing:
            result = result_of(log, finished=not log.budget.interrupted())
            return replace(result, coverage=coverage(log, inputs, 0) if inputs.wide else None)
        left = len(self.common) - len(log.runs)
        cut = [message("rest-not-run" if log.runs.too_costly else "rest-hopeless", count=left)]
        log.budget.restart()
        result = crosscheck.explained(log, inputs)
        return replace(result, notes=(*result.notes, *cut)) if left > 0 else result


class Graded(NamedTuple):
    grades: list[Grade]
    said: list[Message]  # Guesses, what was left out, and what changed since the last time.
    sheet: Path | None  # None where Ctrl-C cut it short.


def _program(handed_in: Submission) -> Source | Problem | None:
    try:
        return submissions.solver_in(handed_in.entries) if handed_in.entries else None
    except Problem as problem:
        return problem


def _ensure_usable(path: Path, into: Path) -> None:
    if path.resolve() in (into.resolve(), (into / PAGES).resolve()):
        raise Problem("output-is-input", path=str(into), input=str(path))
    for name in () if (into / KEPT).is_dir() else (SHEET, INDEX, PAGES):
        if (into / name).exists():  # And is not from an earlier grading.
            raise Problem("would-overwrite", path=str(into / name))


def grade(
    path: Path,
    into: Path,
    options: Options,
    say: Words,
    progress: Progress,
    keep: Callable[[str, Result], object],
) -> Graded:
    """`keep` gets each whole result."""
    _ensure_usable(path, into)
    said: list[Message] = []
    asked = chosen(options, said)
    wide = () if options.budget else asked.wide
    common = list(dict.fromkeys([*asked.core, *asked.drawn(lambda: False), *wide]))
    inputs = Inputs(asked.seed, asked.core, wide=wide, nothing_else=asked.nothing_else)
    with archives.listed(path, into) as (entries, left_out):
        handed_in = students.by_student(entries, said)
        programs = {student: _program(each) for student, each in handed_in.items()}
    if not programs:
        raise Problem("no-students", path=str(path))
    with os_errors_as("cannot-write", path=str(into)):
        for name in PAGES, KEPT:
            (into / name).mkdir(parents=True, exist_ok=True)
    files.ensure_replaceable(into / INDEX)
    source, pages = digest(os.fsencode(path.resolve())), _page_names(list(programs))
    contents = {
        student: digest(b"".join(each.files.values()) if isinstance(each, Source) else b"")
        for student, each in programs.items()
    }

    with records.held(into) as record, closing(Pool(options.jobs)) as pool:
        record.ensure_same_class(source, contents, into)
        grader = _Grader(into, options, inputs, common, pool, say, keep)
        with progress.bar(path.name, len(programs)) as advance:

            def one(student: str) -> Grade:
                found = grader.grade(student, handed_in[student], programs[student], pages[student])
                advance(1)
                return found

            grades = pool.each(one, list(programs))
        said += [message("of-student", name=g.student, note=n) for g in grades for n in g.guesses]
        said += [message("left-out", count=len(left_out), index=INDEX)] if left_out else []
        # Half a grading does not replace a whole one.
        if pool.interrupted.is_set() and (into / SHEET).exists():
            return Graded(grades, said, None)
        said += record.changes(grades, grader.checked)
        data = classes.sheet(grades, say)
        files.write_bytes(sheet := record.free_sheet(into, data), data)
        said += [message("sheet-edited", path=str(into / SHEET))] if sheet.name != SHEET else []
        files.write_text(into / INDEX, classes.index_page(grades, said, list(left_out), say))
        verdicts = {each.student: each.verdict for each in grades}
        sheets = record.sheets | {sheet.name: digest(data)}
        replace(record, source=source, sheets=sheets, files=contents, verdicts=verdicts).save(into)
    return Graded(grades, said, None if pool.interrupted.is_set() else sheet)
