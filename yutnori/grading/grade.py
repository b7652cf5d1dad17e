"""`grade`: every student's program on the same inputs."""

import os
from collections.abc import Callable, Mapping, Sequence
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
from yutnori.grading import archives, kept, records, students, submissions
from yutnori.grading.records import INDEX, PAGES, SHEET, Record, digest
from yutnori.grading.students import Submission
from yutnori.running.pool import Pool
from yutnori.running.protection import Protection, require
from yutnori.running.runner import Runner
from yutnori.running.solvers import Source

KEPT, UNFINISHED_SHEET = ".results", "grades-unfinished.csv"
HOPELESS = 8


def _is_hopeless(runs: Runs) -> bool:
    """Return whether the program answered none of its first inputs, or read none of them."""
    unread = (run.unread for run in runs.values())
    return len(runs) == HOPELESS and (len(runs.unanswered) == HOPELESS or all(unread))


def _page_names(students: Sequence[str]) -> dict[str, str]:
    """Return a page name for each student. The names are distinct even if case is ignored."""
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
        described = repr((self.common, self.options.budget, self.inputs.seed, self.inputs.examples))
        self._setting = digest(described.encode())
        self._toolchains: dict[str, str] = {}  # By language.
        self.checked: list[str] = []  # The students whose results were not in the cache.
        self._checking: dict[Path, Lock] = {}

    def grade(
        self, student: str, handed_in: Submission, solver: Source | Problem | None
    ) -> tuple[Grade, str]:
        """Return the student's grade and the student's page."""
        grade, findings = Grade(student, len(self.common)), None
        unused = list(map(submissions.name_of, handed_in.superseded))
        if isinstance(solver, Problem):
            grade = replace(
                grade, verdict="not-graded", reason=solver.message, notes=(solver.message,)
            )
        elif solver:
            findings, right = self._checked(student, solver)
            grade = classes.graded(grade, findings, right)
            self.keep(student, classes.counted(findings.solvers[0], grade))
            names = map(submissions.name_of, handed_in.entries)
            unused += [n for n in names if os.path.join(submissions.HOME, n) not in solver.files]
        notes = [
            *handed_in.notes,
            *[message("files-unused", names=", ".join(unused))] * bool(unused),
        ]
        grade = replace(grade, notes=(*grade.notes, *notes), guesses=tuple(handed_in.notes))
        return grade, classes.student_page(grade, findings, self.say)

    def _toolchain(self, solver: Source) -> str:
        """Return the toolchain's version, even after Ctrl-C, so that cached results still count."""
        if solver.language.name not in self._toolchains:
            with suppress(Problem), closing(Runner(solver)) as runner:
                self._toolchains[solver.language.name] = runner.toolchain(lambda: False)
        return self._toolchains.get(solver.language.name, "")

    def _checked(self, student: str, given: Source) -> tuple[Facts, int]:
        solver = naming.with_options(given, self.options)
        assert isinstance(solver, Source)
        path = kept.path_for(self.into / KEPT, solver, self._setting)
        with self._checking.setdefault(path, Lock()):
            if found := kept.load(path, self._toolchain(solver)):
                return found
            self.checked.append(student)
            budget = Budget(self.options.budget, self.pool)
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
            interrupted = self.pool.interrupted.is_set()
            findings = compare(self.inputs, [examined.checked], interrupted)
            if not (result.problem or interrupted):
                kept.save(path, findings, right, self._toolchain(solver))
            elif not (result.verdict and log and log.runs.keys() >= set(self.common)):
                # A count of right answers that was cut short must not pass for a grade.
                problem = message("not-finished") if interrupted else result.problem
                return replace(findings, solvers=(Result(result.name, None, problem=problem),)), 0
            return findings, right

    def _examine(self, log: Log, inputs: Inputs) -> Result:
        log.ask(
            self.common,
            Phase.ESSENTIAL,
            until=lambda: log.runs.too_costly or _is_hopeless(log.runs),
        )
        log.budget.restart()
        if not log.runs.failing:
            return crosscheck.find_and_explain(log, inputs)
        left = len(self.common) - len(log.runs)
        cut = [message("rest-not-run" if log.runs.too_costly else "rest-hopeless", count=left)]
        result = crosscheck.explained(log, inputs)
        return replace(result, notes=(*result.notes, *cut)) if left > 0 else result


class Graded(NamedTuple):
    grades: list[Grade]
    said: list[Message]  # Guesses, what was left out, and what changed since the last time.
    sheet: Path
    index_page: Path
    interrupted: bool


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


def _ensure_they_are_no_sections(
    handed_in: Mapping[str, Submission], programs: Mapping[str, Source | Problem | None]
) -> None:
    crowded = [
        student
        for student, each in programs.items()
        if isinstance(each, Problem) and each.message.id == "several-candidates"
    ]
    only_folders = len(programs) > 1 and all(each.is_folder for each in handed_in.values())
    if only_folders and len(crowded) > len(programs) / 2:
        raise Problem("sections-unclear", names=", ".join(crowded[:3]))


def _written(
    graded: Sequence[tuple[Grade, str]],
    said: list[Message],
    left_out: Sequence[str],
    record: Record,
    into: Path,
    say: Words,
) -> Graded:
    """Write the pages, the sheet and the index.

    An interrupted grading does not replace a complete one's sheet.
    """

    def write(name: str, data: str | bytes) -> str:
        written = record.write(into, name, files.encoded(data) if isinstance(data, str) else data)
        if written != name:
            said.append(message("sheet-edited", path=str(into / name)))
        return written

    names = _page_names([grade.student for grade, _ in graded])
    grades = [replace(grade, page=write(names[grade.student], page)) for grade, page in graded]
    interrupted = any(each.unfinished for each in grades)
    record.remove(into, UNFINISHED_SHEET)
    name = UNFINISHED_SHEET if interrupted and (into / SHEET).exists() else SHEET
    sheet = write(name, classes.sheet(grades, say))
    index = write(INDEX, classes.index_page(grades, said, left_out, say))
    return Graded(grades, said, into / sheet, into / index, interrupted)


def grade(
    path: Path,
    into: Path,
    layout: str | None,
    options: Options,
    counts_examples: bool,
    say: Words,
    progress: Progress,
    keep: Callable[[str, Result], object],
) -> Graded:
    """Grade every student, counting right answers on the same inputs for all.

    A program that passes those inputs gets a full check. `keep` is called with each full result.
    """
    _ensure_usable(path, into)
    said: list[Message] = []
    inputs = chosen(options, said)
    drawn = inputs.drawn(lambda: False) if counts_examples else ()
    common = list(
        dict.fromkeys([*inputs.own, *inputs.core, *drawn, *(() if options.budget else inputs.wide)])
    )
    with archives.listed(path, into) as listing:
        handed_in = students.by_student(listing, layout, said)
        programs = {student: _program(each) for student, each in handed_in.items()}
    if not programs:
        raise Problem("no-students", path=str(path))
    if not layout:
        _ensure_they_are_no_sections(handed_in, programs)
    if not options.unconfined:
        require(Protection.FULL, "grade")
    with os_errors_as("cannot-write", path=str(into)):
        for name in PAGES, KEPT:
            (into / name).mkdir(parents=True, exist_ok=True)
    files.ensure_replaceable(into / INDEX)
    source, left_out = digest(os.fsencode(path.resolve())), list(listing.left_out)
    contents = {
        student: digest(b"".join(each.files.values()) if isinstance(each, Source) else b"")
        for student, each in programs.items()
    }

    with records.held(into) as record, closing(Pool(options.jobs)) as pool:
        record.ensure_same_class(source, contents, into)
        grader = _Grader(into, options, inputs, common, pool, say, keep)
        with progress.bar(path.name, len(programs)) as advance:

            def one(student: str) -> tuple[Grade, str]:
                found = grader.grade(student, handed_in[student], programs[student])
                advance(1)
                return found

            graded = pool.each(one, list(programs))
        grades = [each for each, _ in graded]
        said += [message("of-student", name=g.student, note=n) for g in grades for n in g.guesses]
        said += [message("left-out", count=len(left_out), index=INDEX)] if left_out else []
        if unfinished := [each.student for each in grades if each.unfinished]:
            said.append(message("students-unfinished", names=", ".join(unfinished)))
        else:
            said += record.changes(grades, grader.checked)
            record.source, record.files = source, contents
            record.verdicts = {each.student: each.verdict for each in grades}
        try:
            return _written(graded, said, left_out, record, into, say)
        finally:
            record.save(into)
