"""Write a class's pages, sheet and index."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reports import classes, files
from reports.classes import Grade
from texts.words import Message, Words, message
from yutnori.grading import submissions
from yutnori.grading.grader import Row
from yutnori.grading.records import INDEX, PAGES, SHEET, UNFINISHED_SHEET, Record


class Graded(NamedTuple):
    grades: list[Grade]
    said: list[Message]  # Guesses, what was left out, and what changed since the last time.
    sheet: Path
    index_page: Path
    interrupted: bool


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


def written_out(
    graded: Sequence[Row],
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
    interrupted = any(row.unfinished for row in grades)
    record.remove(into, UNFINISHED_SHEET)
    name = UNFINISHED_SHEET if interrupted and (into / SHEET).exists() else SHEET
    sheet = write(name, classes.sheet(grades, say))
    index = write(INDEX, classes.index_page(grades, said, left_out, say))
    return Graded(grades, said, into / sheet, into / index, interrupted)
