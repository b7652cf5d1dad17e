"""Where a grading may write, so that it loses no student and no file of the teacher's."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from reports import files
from texts.problems import Problem, os_errors_as
from yutnori.grading.records import INDEX, KEPT, LOCK, PAGES, RECORD, SHEET, UNFINISHED_SHEET
from yutnori.languages import language_of

_OWN_NAMES = (SHEET, UNFINISHED_SHEET, INDEX, PAGES, KEPT, RECORD, LOCK)


def _own_files(into: Path, reports: Sequence[Path]) -> list[Path]:
    """Return what a grading writes, with any numbered name, such as index-2.html, in a report's."""
    parts = {part for report in reports for part in Path(os.path.realpath(report)).parts}
    numbered = {part for part in parts if re.sub(r"-\d+", "", part) in _OWN_NAMES}
    return [into / name for name in sorted({*_OWN_NAMES, *numbered})]


def _could_be_a_students(folder: Path) -> bool:
    """Return whether a folder exists, and is anything but the result of an earlier grading."""
    if not (folder / KEPT).is_dir():
        return folder.exists()
    return any(language_of(path.name) or path.suffix == ".zip" for path in folder.rglob("*"))


def ensure_usable(
    submissions: Path, into: Path, reports: Sequence[Path], cases: Iterable[str]
) -> None:
    """Raise Problem if the folder of grades or a report would land on an input or on each other.

    The folder of grades may lie among the submissions, since the listing skips it.
    """
    inputs, own = [str(submissions), *cases], _own_files(into, reports)
    if files.is_within(into, submissions):
        if files.is_within(submissions, into):
            raise Problem("output-is-input", path=str(into), input=str(submissions))
        if _could_be_a_students(into):
            raise Problem("output-among-submissions", path=str(into), input=str(submissions))
    for report in reports:
        is_skipped = files.is_within(into, submissions) and files.is_within(report, into)
        if files.is_within(report, submissions) and not is_skipped:
            raise Problem("output-among-submissions", path=str(report), input=str(submissions))
    for name in () if (into / KEPT).is_dir() else (SHEET, INDEX, PAGES):
        if (into / name).exists():  # And is not from an earlier grading.
            raise Problem("would-overwrite", path=str(into / name))
    if not into.exists() and any(files.is_within(report.parent, into) for report in reports):
        # A report's folder must exist to be tried, and a refused command should create nothing.
        files.ensure_apart([*dict.fromkeys(reports), *own], inputs)
        with os_errors_as("cannot-write", path=str(into)):
            (into / KEPT).mkdir(parents=True)
    files.ensure_writable(reports, inputs, own)
