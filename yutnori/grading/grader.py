"""Grade one student: choose the program, check it, and make its row and page."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from oracle.answers import right_answer
from oracle.dice import Dice
from reports import classes
from reports.classes import Grade
from reports.findings import Facts, Result
from texts.problems import Problem, why_stopped
from texts.words import Message, Words, message
from yutnori.checking import judging, naming
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import compare
from yutnori.checking.history import History, is_too_costly
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.explainer import explainer_for, has_numba
from yutnori.grading import choosing, kept, submissions
from yutnori.grading.records import KEPT, digest
from yutnori.grading.students import Submission
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.solvers import Source

HOPELESS = 8  # Inputs. A program that ignores so many would cost a run on all the rest too.


def _is_hopeless(runs: History) -> bool:
    """Return whether the program answered none of its first inputs, or read none of them."""
    unread = (run.unread for run in runs.values())
    return len(runs) == HOPELESS and (len(runs.unanswered) == HOPELESS or all(unread))


class Row(NamedTuple):
    grade: Grade
    page: str


@dataclass(frozen=True)
class Unchecked:
    """Why a student's program was not checked."""

    # "not-graded" where the submission is the cause, and None for the machine's fault or ours.
    verdict: str | None
    reason: Message | None = None


NO_SUBMISSION = Unchecked("no-submission")
_UNFINISHED = Unchecked("unfinished", message("not-finished"))


@dataclass
class Grader:
    into: Path
    options: Options
    inputs: Inputs
    common: Sequence[Dice]
    pool: Pool
    say: Words
    keep: Callable[[str, Result], object]

    def __post_init__(self) -> None:
        described = repr(
            (self.common, self.options.budget, self.inputs.seed, self.options.examples, has_numba())
        )
        self._setting = digest(described.encode())
        self._toolchains: dict[str, str] = {}  # By language.
        self.checked: list[str] = []  # The students whose results were not in the cache.
        self._checking: dict[Path, Lock] = {}

    def choose(self, candidates: Sequence[Source] | Unchecked) -> Source | Unchecked:
        """Return the student's program, with the user's options, or why there is none."""
        if isinstance(candidates, Unchecked):
            return candidates
        try:
            solvers = list(map(self._with_options, candidates))
            found = solvers if len(solvers) == 1 else self._answering(solvers)
        except Cancelled:
            return _UNFINISHED
        except Exception as error:
            return Unchecked(None, why_stopped(error))
        if len(found) == 1:
            return found[0]
        names = submissions.names_of(found or solvers)
        reason = message("several-answer" if found else "none-answers", names=names)
        return Unchecked("not-graded", reason)

    def grade(self, student: str, handed_in: Submission, solver: Source | Unchecked) -> Row:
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
            log.ask(asked, Phase.ESSENTIAL, until=is_too_costly)
            return Result(solver.name, None)

        with closing(Runner(solver)) as runner:
            budget = Budget(0, self.pool)
            examined = judging.examine(runner, self.inputs, self.pool, budget, SILENT, run_them)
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
    ) -> Row:
        notes = [*grade.notes, *handed_in.notes]
        if names := [*map(submissions.name_of, handed_in.superseded), *unused]:
            notes.append(message("files-unused", names=", ".join(names)))
        grade = replace(grade, notes=tuple(notes), guesses=tuple(handed_in.notes))
        # A row that cannot be put into words must fail here, and not in the whole class's sheet.
        classes.sheet([grade], self.say)
        return Row(grade, classes.student_page(grade, findings, self.say))

    def _unchecked_row(self, student: str, handed_in: Submission, why: Unchecked) -> Row:
        grade = Grade(
            student,
            len(self.common),
            why.verdict,
            notes=(why.reason,) if why.reason else (),
            reason=why.reason,
            unfinished=why is _UNFINISHED,
        )
        return self._row(grade, None, handed_in, ())

    def _row_without_a_verdict(self, student: str, reason: Message) -> Row:
        """Return a row that uses nothing of the submission, which may be what failed."""
        self.keep(student, Result(student, None, problem=reason))
        grade = Grade(student, len(self.common), None, notes=(reason,), reason=reason)
        return Row(grade, classes.page_without_a_verdict(student, reason, self.say))

    def _checked_row(self, student: str, handed_in: Submission, solver: Source) -> Row:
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
        with closing(Runner(solver, right=right_answer)) as runner:
            examined = judging.examine(
                runner, self.inputs, self.pool, budget, SILENT, self._examine
            )
        result, log = examined
        runs = log.runs if log else History(right_answer)
        right = sum(dice in runs and not runs.fails(dice) for dice in self.common)
        interrupted = self.pool.interrupted.is_set()
        findings = compare(self.inputs, [examined.with_answers], interrupted)
        is_counted = result.verdict and runs.keys() >= set(self.common)
        if (result.problem or interrupted) and not is_counted:
            # A count of right answers that was cut short must not pass for a grade.
            problem = message("not-finished") if interrupted else result.problem
            return replace(findings, solvers=(Result(result.name, None, problem=problem),)), 0
        return findings, right

    def _examine(self, log: Log, inputs: Inputs) -> Result:
        log.ask(
            self.common,
            Phase.ESSENTIAL,
            until=lambda runs: is_too_costly(runs) or _is_hopeless(runs),
        )
        log.budget.restart()
        if not log.runs.failing:
            return judging.judge(log, inputs, explainer_for(self.options))
        left = len(self.common) - len(log.runs)
        why = "rest-not-run" if is_too_costly(log.runs) else "rest-hopeless"
        result = judging.follow_up(log, inputs, explainer_for(self.options))
        return result.noting(message(why, count=left)) if left > 0 else result
