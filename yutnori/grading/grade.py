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
from reports.words import Message, Problem, Words, message, os_errors_as, why_stopped
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import compare
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log, Runs
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.explainer import explainer_for
from yutnori.grading import archives, choosing, kept, records, students, submissions
from yutnori.grading.records import INDEX, KEPT, PAGES, SHEET, UNFINISHED_SHEET, Record, digest
from yutnori.grading.students import Submission
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, require
from yutnori.running.runner import Runner
from yutnori.running.solvers import Source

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


class _Row(NamedTuple):
    grade: Grade
    page: str


@dataclass(frozen=True)
class _Unchecked:
    """Why a student's program was not checked."""

    # "not-graded" where the submission is the cause, and None for the machine's fault or ours.
    verdict: str | None
    reason: Message | None = None


_NO_SUBMISSION = _Unchecked("no-submission")
_UNFINISHED = _Unchecked("unfinished", message("not-finished"))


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
        described = repr(
            (self.common, self.options.budget, self.inputs.seed, self.options.examples)
        )
        self._setting = digest(described.encode())
        self._toolchains: dict[str, str] = {}  # By language.
        self.checked: list[str] = []  # The students whose results were not in the cache.
        self._checking: dict[Path, Lock] = {}

    def choose(self, candidates: Sequence[Source] | _Unchecked) -> Source | _Unchecked:
        """Return the student's program, with the user's options, or why there is none."""
        if isinstance(candidates, _Unchecked):
            return candidates
        try:
            solvers = list(map(self._with_options, candidates))
            found = solvers if len(solvers) == 1 else self._answering(solvers)
        except Cancelled:
            return _UNFINISHED
        except Exception as error:
            return _Unchecked(None, why_stopped(error))
        if len(found) == 1:
            return found[0]
        names = submissions.names_of(found or solvers)
        reason = message("several-answer" if found else "none-answers", names=names)
        return _Unchecked("not-graded", reason)

    def grade(self, student: str, handed_in: Submission, solver: Source | _Unchecked) -> _Row:
        """Return the student's grade and page. An error costs this student alone the verdict."""
        try:
            if isinstance(solver, Source):
                return self._checked_row(student, handed_in, solver)
            if solver.verdict is None and solver.reason:
                return self._row_without_a_verdict(student, solver.reason)
            return self._unchecked_row(student, handed_in, solver)
        except Exception as error:
            return self._row_without_a_verdict(student, why_stopped(error))

    def _with_options(self, candidate: Source) -> Source:
        solver = naming.with_options(candidate, self.options)
        assert isinstance(solver, Source)
        return solver

    def _toolchain(self, solver: Source) -> str:
        """Return the toolchain's version, even after Ctrl-C, so that cached results still count."""
        if solver.language.name not in self._toolchains:
            with suppress(Problem), closing(Runner(solver)) as runner:
                self._toolchains[solver.language.name] = runner.toolchain(lambda: False)
        return self._toolchains.get(solver.language.name, "")

    def _answering(self, candidates: Sequence[Source]) -> list[Source]:
        toolchains = list(map(self._toolchain, candidates))
        path = kept.choice_path(self.into / KEPT, candidates, self._setting, toolchains)
        found = kept.load_choice(path, candidates)
        if found is None:
            found = choosing.answering(candidates, self.common, self._answers)
            kept.save_choice(path, found)
        return found

    def _answers(self, solver: Source, asked: Sequence[Dice]) -> dict[Dice, int]:
        """Return the number that a program printed for each input that it read.

        Raise Cancelled after Ctrl-C, and Problem for the machine's fault or ours.
        """

        def run_them(log: Log, _: Inputs) -> Result:
            log.ask(asked, Phase.ESSENTIAL, until=lambda: log.runs.too_costly)
            return Result(solver.name, None)

        with closing(Runner(solver)) as runner:
            budget = Budget(0, self.pool)
            examined = crosscheck.examine(runner, self.inputs, self.pool, budget, SILENT, run_them)
        if self.pool.interrupted.is_set():
            raise Cancelled
        if problem := examined.result.problem:
            raise Problem(problem.id, **problem.params)
        if not examined.log:  # It does not compile.
            return {}
        runs = examined.log.runs
        return {dice: answer for dice, answer in runs.answers.items() if not runs[dice].unread}

    def _row(
        self, grade: Grade, findings: Facts | None, handed_in: Submission, unused: Sequence[str]
    ) -> _Row:
        notes = [*grade.notes, *handed_in.notes]
        if names := [*map(submissions.name_of, handed_in.superseded), *unused]:
            notes.append(message("files-unused", names=", ".join(names)))
        grade = replace(grade, notes=tuple(notes), guesses=tuple(handed_in.notes))
        # A row that cannot be put into words must fail here, and not in the whole class's sheet.
        classes.sheet([grade], self.say)
        return _Row(grade, classes.student_page(grade, findings, self.say))

    def _unchecked_row(self, student: str, handed_in: Submission, why: _Unchecked) -> _Row:
        grade = Grade(
            student,
            len(self.common),
            why.verdict,
            notes=(why.reason,) if why.reason else (),
            reason=why.reason,
            unfinished=why is _UNFINISHED,
        )
        return self._row(grade, None, handed_in, ())

    def _row_without_a_verdict(self, student: str, reason: Message) -> _Row:
        """Return a row that uses nothing of the submission, which may be what failed."""
        self.keep(student, Result(student, None, problem=reason))
        grade = Grade(student, len(self.common), None, notes=(reason,), reason=reason)
        return _Row(grade, classes.page_without_a_verdict(student, reason, self.say))

    def _checked_row(self, student: str, handed_in: Submission, solver: Source) -> _Row:
        path = kept.path_for(self.into / KEPT, solver, self._setting)
        toolchain = self._toolchain(solver)
        names = map(submissions.name_of, handed_in.entries)
        unused = [n for n in names if os.path.join(submissions.HOME, n) not in solver.files]
        with self._checking.setdefault(path, Lock()):
            cached = kept.load(path, toolchain, self.common)
            findings, right = cached or self._check(student, solver)
            (result,) = findings.solvers
            grade = classes.graded(Grade(student, len(self.common)), findings, right)
            row = self._row(grade, findings, handed_in, unused)
            lacks_its_explanation = any(note.id == "not-explained" for note in result.notes)
            if not (cached or result.problem or findings.interrupted or lacks_its_explanation):
                kept.save(path, findings, right, toolchain)
        self.keep(student, classes.counted(result, grade))
        return row

    def _check(self, student: str, solver: Source) -> tuple[Facts, int]:
        """Return the findings, and the number of right answers on the common inputs."""
        self.checked.append(student)
        budget = Budget(self.options.budget, self.pool)
        with closing(Runner(solver, right=self.inputs.expected)) as runner:
            examined = crosscheck.examine(
                runner, self.inputs, self.pool, budget, SILENT, self._examine
            )
        result, log = examined
        right = (
            sum(dice in log.runs and not log.runs.fails(dice) for dice in self.common) if log else 0
        )
        interrupted = self.pool.interrupted.is_set()
        findings = compare(self.inputs, [examined.checked], interrupted)
        is_counted = result.verdict and log and log.runs.keys() >= set(self.common)
        if (result.problem or interrupted) and not is_counted:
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
            return crosscheck.judge(log, inputs, explainer_for(self.options))
        left = len(self.common) - len(log.runs)
        cut = [message("rest-not-run" if log.runs.too_costly else "rest-hopeless", count=left)]
        result = crosscheck.follow_up(log, inputs, explainer_for(self.options))
        return replace(result, notes=(*result.notes, *cut)) if left > 0 else result


class Graded(NamedTuple):
    grades: list[Grade]
    said: list[Message]  # Guesses, what was left out, and what changed since the last time.
    sheet: Path
    index_page: Path
    interrupted: bool


def _candidates(handed_in: Submission) -> list[Source] | _Unchecked:
    if not handed_in.entries:
        return _NO_SUBMISSION
    try:
        return submissions.candidates_in(handed_in.entries)
    except Exception as error:
        if isinstance(error, Problem) and error.message.id not in ("cannot-run", "our-fault"):
            return _Unchecked("not-graded", error.message)
        return _Unchecked(None, why_stopped(error))


def _digest_of(candidates: Sequence[Source] | _Unchecked) -> str:
    contents: dict[str, bytes] = {}
    for candidate in () if isinstance(candidates, _Unchecked) else candidates:
        contents |= candidate.files
    return digest(b"".join(contents[path] for path in sorted(contents)))


def _ensure_they_are_no_sections(
    handed_in: Mapping[str, Submission], programs: Mapping[str, Source | _Unchecked]
) -> None:
    crowded = [
        student
        for student, program in programs.items()
        if isinstance(program, _Unchecked)
        and program.reason
        and program.reason.id in ("several-candidates", "several-answer")
    ]
    only_folders = len(programs) > 1 and all(each.is_folder for each in handed_in.values())
    if only_folders and len(crowded) > len(programs) / 2:
        raise Problem("sections-unclear", names=", ".join(crowded[:3]))


def _written(
    graded: Sequence[_Row],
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


def _drawn(inputs: Inputs, options: Options) -> list[Dice]:
    with closing(Pool(options.jobs)) as pool:
        return [dice for batch in inputs.drawing.batches(pool, lambda: False) for dice in batch]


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
    said: list[Message] = []
    inputs = chosen(options, said)
    drawn = _drawn(inputs, options) if counts_examples else []
    common = list(
        dict.fromkeys([*inputs.own, *inputs.core, *drawn, *(() if options.budget else inputs.wide)])
    )
    with archives.listed(path, into) as listing:
        handed_in = students.by_student(listing, layout, said)
        candidates = {student: _candidates(handed_in[student]) for student in handed_in}
    if not candidates:
        raise Problem("no-students", path=str(path))
    if not options.unconfined:
        require(Protection.FULL, "grade")
    with os_errors_as("cannot-write", path=str(into)):
        for name in PAGES, KEPT:
            (into / name).mkdir(parents=True, exist_ok=True)
    files.ensure_replaceable(into / INDEX)
    source, left_out = digest(os.fsencode(path.resolve())), list(listing.left_out)
    contents = {student: _digest_of(candidates[student]) for student in candidates}

    with records.held(into) as record, closing(Pool(options.jobs)) as pool:
        record.ensure_same_class(source, contents, into)
        grader = _Grader(into, options, inputs, common, pool, say, keep)
        with progress.bar(message("choosing-files", name=path.name), len(candidates)) as advance:

            def choose(student: str) -> Source | _Unchecked:
                program = grader.choose(candidates[student])
                advance(1)
                return program

            programs = dict(zip(candidates, pool.each(choose, list(candidates)), strict=True))
        if not layout:
            _ensure_they_are_no_sections(handed_in, programs)
        with progress.bar(path.name, len(programs)) as advance:

            def one(student: str) -> _Row:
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
