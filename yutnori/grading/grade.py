"""`grade`: every student's program on the same inputs."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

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
from yutnori.checking.log import Log
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.checking.results import coverage, result_of
from yutnori.grading import archives, kept, submissions
from yutnori.grading.archives import Entry
from yutnori.running.pool import Pool
from yutnori.running.runner import Runner
from yutnori.running.solvers import Source

SHEET, INDEX, PAGES, KEPT = "grades.csv", "index.html", "students", ".results"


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
        self._setting = hashlib.sha256(described.encode()).hexdigest()
        self._checking: dict[Path, Lock] = {}

    def grade(self, student: str, entries: Sequence[Entry], page: str) -> Grade:
        grade, findings = Grade(student, page, len(self.common)), None
        try:
            solver = submissions.solver_in(entries) if entries else None
        except Problem as problem:
            solver, grade = None, replace(grade, verdict="not-graded", notes=(problem.message,))
        if solver:
            findings, right = self._checked(solver)
            grade = classes.graded(grade, findings.solvers[0], right)
            self.keep(student, findings.solvers[0])
        if grade.verdict or not (self.pool.interrupted.is_set() and (self.into / page).exists()):
            files.write_text(self.into / page, classes.student_page(grade, findings, self.say))
        return grade

    def _checked(self, given: Source) -> tuple[Facts, int]:
        solver = naming.with_options(given, self.options)
        assert isinstance(solver, Source)
        path = kept.path_for(self.into / KEPT, solver, self._setting)
        with self._checking.setdefault(path, Lock()):
            if found := kept.load(path):
                return found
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
                kept.save(path, findings, right)
            elif not (log and log.runs.keys() >= set(self.common)):
                # A count of right answers that was cut short must not pass for a grade.
                problem = result.problem or message("not-finished")
                return replace(findings, solvers=(Result(result.name, None, problem=problem),)), 0
            return findings, right

    def _examine(self, log: Log, inputs: Inputs) -> Result:
        log.ask(self.common, Phase.ESSENTIAL, until=lambda: log.runs.too_costly)
        if not log.runs.failing:
            result = result_of(log, finished=not log.budget.interrupted())
            return replace(result, coverage=coverage(log, inputs, 0) if inputs.wide else None)
        cut = [
            message("rest-not-run", count=len(self.common) - len(log.runs))
        ] * log.runs.too_costly
        log.budget.restart()
        result = crosscheck.explained(log, inputs)
        return replace(result, notes=(*result.notes, *cut))


def grade(
    path: Path,
    into: Path,
    options: Options,
    say: Words,
    progress: Progress,
    keep: Callable[[str, Result], object],
) -> tuple[list[Grade], list[Message], bool]:
    """The grades, any warnings, and whether Ctrl-C cut it short. `keep` gets each whole result."""
    if path.resolve() in (into.resolve(), (into / PAGES).resolve()):
        raise Problem("output-is-input", path=str(into), input=str(path))
    for name in () if (into / KEPT).is_dir() else (SHEET, INDEX, PAGES):
        if (into / name).exists():  # And is not from an earlier grading.
            raise Problem("would-overwrite", path=str(into / name))
    warnings: list[Message] = []
    asked = chosen(options, warnings)
    wide = () if options.budget else asked.wide
    common = list(dict.fromkeys([*asked.core, *asked.drawn(lambda: False), *wide]))
    inputs = Inputs(asked.seed, asked.core, wide=wide, nothing_else=asked.nothing_else)
    with archives.entries(path, into, warnings) as entries, closing(Pool(options.jobs)) as pool:
        students = submissions.by_student(entries)
        if not students:
            raise Problem("no-students", path=str(path))
        with os_errors_as("cannot-write", path=str(into)):
            for name in PAGES, KEPT:
                (into / name).mkdir(parents=True, exist_ok=True)
        for name in SHEET, INDEX:
            files.ensure_replaceable(into / name)
        grader, pages = (
            _Grader(into, options, inputs, common, pool, say, keep),
            _page_names(list(students)),
        )
        with progress.bar(path.name, len(students)) as advance:

            def one(student: str) -> Grade:
                found = grader.grade(student, students[student], pages[student])
                advance(1)
                return found

            grades = pool.each(one, list(students))
    # Half a grading does not replace a whole one.
    if not (pool.interrupted.is_set() and (into / SHEET).exists()):
        files.write_bytes(into / SHEET, classes.sheet(grades, say))
        files.write_text(into / INDEX, classes.index_page(grades, say))
    return grades, warnings, pool.interrupted.is_set()
