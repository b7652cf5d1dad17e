"""`grade`: every student's program on the same inputs."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from oracle.dice import Dice
from reports import files
from reports.findings import Result
from texts.problems import Problem, os_errors_as, why_stopped
from texts.words import Message, Words, message
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.options import Options
from yutnori.checking.progress import Progress
from yutnori.grading import archives, records, students, submissions
from yutnori.grading.grader import NO_SUBMISSION, Grader, Row, Unchecked
from yutnori.grading.records import INDEX, KEPT, PAGES, digest
from yutnori.grading.students import Submission
from yutnori.grading.writing import Graded, written_out
from yutnori.running.pool import Pool
from yutnori.running.protection import Protection, require
from yutnori.running.solvers import Source


def _candidates(handed_in: Submission) -> list[Source] | Unchecked:
    if not handed_in.entries:
        return NO_SUBMISSION
    try:
        return submissions.candidates_in(handed_in.entries)
    except Exception as error:
        if isinstance(error, Problem) and error.message.id not in ("cannot-run", "our-fault"):
            return Unchecked("not-graded", error.message)
        return Unchecked(None, why_stopped(error))


def _digest_of(candidates: Sequence[Source] | Unchecked) -> str:
    contents: dict[str, bytes] = {}
    for candidate in () if isinstance(candidates, Unchecked) else candidates:
        contents |= candidate.files
    return digest(b"".join(contents[path] for path in sorted(contents)))


def _ensure_they_are_no_sections(
    handed_in: Mapping[str, Submission], programs: Mapping[str, Source | Unchecked]
) -> None:
    crowded = [
        student
        for student, program in programs.items()
        if isinstance(program, Unchecked)
        and program.reason
        and program.reason.id in ("several-candidates", "several-answer")
    ]
    only_folders = len(programs) > 1 and all(
        submission.is_folder for submission in handed_in.values()
    )
    if only_folders and len(crowded) > len(programs) / 2:
        raise Problem("sections-unclear", names=", ".join(crowded[:3]))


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
    wide = () if options.budget else inputs.wide
    common = list(dict.fromkeys([*inputs.own, *inputs.core, *drawn, *wide]))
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
        grader = Grader(into, options, inputs, common, pool, say, keep)
        with progress.bar(message("choosing-files", name=path.name), len(candidates)) as advance:

            def choose(student: str) -> Source | Unchecked:
                program = grader.choose(candidates[student])
                advance(1)
                return program

            programs = dict(
                zip(candidates, pool.map_solvers(choose, list(candidates)), strict=True)
            )
        if not layout:
            _ensure_they_are_no_sections(handed_in, programs)
        with progress.bar(path.name, len(programs)) as advance:

            def one(student: str) -> Row:
                found = grader.grade(student, handed_in[student], programs[student])
                advance(1)
                return found

            graded = pool.map_solvers(one, list(programs))
        grades = [row.grade for row in graded]
        for row in grades:
            said += [message("of-student", name=row.student, note=note) for note in row.guesses]
        if left_out:
            said.append(message("left-out", count=len(left_out), index=INDEX))
        if unfinished := [row.student for row in grades if row.unfinished]:
            said.append(message("students-unfinished", names=", ".join(unfinished)))
        else:
            said += record.changes(grades, grader.checked)
            record.source, record.files = source, contents
            record.verdicts = {row.student: row.verdict for row in grades}
        try:
            return written_out(graded, said, left_out, record, into, say)
        finally:
            record.save(into)
