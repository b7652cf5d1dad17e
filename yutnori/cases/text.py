"""Parse dice and cases as people type them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

from oracle.dice import FACES, LENGTH, Dice
from texts.problems import Problem
from texts.words import Message, message
from yutnori.cases import columns

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INVISIBLE = dict.fromkeys((0xFEFF, 0x2060, *range(0x200B, 0x2010)), ord(" "))
_SEPARATORS = re.compile(r"""[\s,;、\[\](){}"'“”‘’|\x1a]+""")  # noqa: RUF001
_OUTPUT = r"(?:예제\s*|예상\s*|sample\s*)?(?:출력|output)"
_INPUT = r"(?:예제\s*|sample\s*)?(?:입력|input)"
_LABEL = re.compile(
    rf"(?:(?<!\w)(?:{_OUTPUT}(?:\s*\d\d?(?=\s*:))?|{columns.ANSWER})"
    r"""["']?\s*+[:=]?|[-=]+>|[→⇒:=])"""
    r"""(?=[\s,;"']*+\d++[\s,;"'\])}]*+$)""",
    re.I,
)
_DICE_LABEL = re.compile(
    rf"""^[\s{{"']*+(?:(?:{_INPUT}|주사위|dice|in)\s*\d{{0,2}}["']?\s*[:=]|{_INPUT}\s)""", re.I
)
# As on the problem's page, where a copy button stands beside each.
_HEADING = re.compile(rf"[\W_]*(?:{_INPUT}|{_OUTPUT})\s*\d{{0,2}}\s*(?:복사|copy)?[\W_]*", re.I)
# A spreadsheet's error cell is not a comment, or its row would be dropped silently.
_COMMENT = re.compile(r"//|#(?!N/A\b|NAME\?|(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!)")
_WHOLE = re.compile(r"(?<![\w.])\d{1,3}(\.0+|(\.\d+)?E\+0[0-2])(?![\w.])", re.I | re.A)
_RULE = re.compile(r"```\w*\s*|[\s|:]*---[\s|:-]*")  # From Markdown.
_FACES = {str(face): face for face in FACES}
_RUN_TOGETHER = re.compile(r"[0-9]{10}")


@dataclass(slots=True)
class Case:
    dice: Dice
    answer: int | None
    line: int


def _without_its_point(found: re.Match[str]) -> str:
    """Rewrite a whole number that a spreadsheet or pandas wrote as a float, such as 3.0."""
    number = round(float(found[0]), 6)
    return str(int(number)) if number.is_integer() else found[0]


def _split(line: str) -> tuple[list[str], bool]:
    """Return a line's cells, and whether the last one is labelled as the answer."""
    if not line.isascii():
        line = line.translate(_FULL_WIDTH | _INVISIBLE)
    line = _COMMENT.split(line, 1)[0]
    labelled = 0
    if not line.replace(" ", "").isdigit():
        line = _WHOLE.sub(_without_its_point, line)
        line, labelled = _LABEL.subn(" ", _DICE_LABEL.sub(" ", line))
        line = re.sub(r"(?:[-=]+>|[→⇒])(?=[\s\d]*$)", " ", line) if labelled else line
    return [cell for cell in _SEPARATORS.split(line) if cell], bool(labelled)


def _faces(cells: Sequence[str]) -> Dice:
    for position, cell in enumerate(cells, 1):
        if cell not in _FACES:
            raise Problem("die-range", position=position, text=cell[:40])
    return tuple(map(_FACES.__getitem__, cells))


def _ten(cells: Sequence[str]) -> Dice:
    if len(cells) == LENGTH:
        return _faces(cells)
    if len(cells) == 1 and cells[0].isdigit():
        cells = cells[0]
    _faces(cells[:LENGTH])
    raise Problem("dice-count", count=len(cells))


def _answer(cell: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", cell):
        raise Problem("answer-unreadable", text=cell[:40])
    return int(cell)


def _case(cells: list[str], labelled: bool, line: int) -> Case:
    if _RUN_TOGETHER.fullmatch(cells[0]):
        cells = [*cells[0], *cells[1:]]
    if labelled or len(cells) == LENGTH + 1:
        return Case(_ten(cells[:-1]), _answer(cells[-1]), line)
    return Case(_ten(cells), None, line)


def _is_title(line: str, cells: list[str]) -> bool:
    numbers = sum(LENGTH if re.fullmatch("[1-5]{10}", c) else c.isdigit() for c in cells)
    return numbers < 5 and any(c.isalpha() for c in _COMMENT.split(line, 1)[0])


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(re.split(r"\r\n?|\n", text), 1)


class _Row(NamedTuple):
    number: int
    line: str
    cells: list[str]
    labelled: bool

    @property
    def is_answer(self) -> bool:
        alone = len(self.cells) == 1
        return alone and (self.labelled or bool(re.fullmatch("[0-9]{1,4}", self.cells[0])))


def _rows(text: str, source: str, warnings: list[Message]) -> Iterator[_Row]:
    """Yield the lines that should hold dice or an answer."""
    table, begun, lines = None, False, _lines(text)
    for number, line in lines:
        if line.replace(" ", "").isdigit():
            begun = True
            yield _Row(number, line, *_split(line))
            continue
        if _RULE.fullmatch(line) or (len(line) < 40 and _HEADING.fullmatch(line)):
            continue
        cells, labelled = _split(line)
        if cells and source and not begun and _is_title(line, cells):
            shown, table = line.strip()[:60], columns.named_in(line)
            warnings.append(message("skipped-title", path=source, line=str(number), text=shown))
            continue
        if cells and table:
            # A quoted note may go on over several lines, but must not swallow a case.
            while line.count('"') % 2 and (rest := next(lines, None)):
                line += f" {rest[1]}"
                if len(_split(rest[1])[0]) >= LENGTH:
                    raise at_line(Problem("stray-text", text=line.strip()[:40]), source, number)
            cells, labelled = _split(table.cells_of(line))
        elif cells and source and not all(map(str.isdigit, cells)):
            cells, labelled = _split(columns.without_notes(_COMMENT.split(line, 1)[0], _LABEL))
        if cells:
            begun = True
            yield _Row(number, line, cells, labelled)


def _unnumbered(rows: list[_Row]) -> list[_Row] | None:
    """Return the rows without a first column of rising numbers, or None if they have none.

    The column is dropped only if that leaves a case in each row.
    """
    numbers, rest = [], []
    for row in rows:
        if not row.is_answer:
            if len(row.cells) < 2 or not re.fullmatch("[0-9]{1,7}[.:]?", row.cells[0]):
                return None
            numbers.append(int(row.cells[0].rstrip(".:")))
            row = row._replace(cells=row.cells[1:])
            try:
                _case(row.cells, row.labelled, row.number)
            except Problem:
                return None
        rest.append(row)
    return rest if len(numbers) > 1 and all(a < b for a, b in pairwise(numbers)) else None


def read_cases(text: str, source: str, warnings: list[Message]) -> list[Case]:
    """Return every case in a text. `source` names it in errors, and may be empty for one line."""
    cases: list[Case] = []
    rows = list(_rows(text, source, warnings))
    if rows and rows[0].cells == [str(sum(not row.is_answer for row in rows))]:
        del rows[0]  # A count of the cases.
    for row in _unnumbered(rows) or rows:
        try:
            if cases and row.is_answer:
                if cases[-1].answer is not None:
                    raise Problem("answer-twice")
                cases[-1].answer = _answer(row.cells[0])
            elif source and row.cells[0][0].isalpha():
                raise Problem("stray-text", text=row.line.strip()[:40])
            else:
                cases.append(_case(row.cells, row.labelled, row.number))
        except Problem as problem:
            raise at_line(problem, source, row.number) if source else problem from None
    return cases


def at_line(problem: Problem, source: str, number: int) -> Problem:
    return Problem("at-line", path=source, line=str(number), cause=problem.message)


def read_answer(text: str, source: str) -> int:
    """Return the one answer in the text of a .out file."""
    cells = [(number, cell) for number, line in _lines(text) for cell in _split(line)[0]]
    if not cells:
        raise Problem("no-answer-in", path=source)
    try:
        if len(cells) > 1:
            raise Problem("answer-twice")
        return _answer(cells[0][1])
    except Problem as problem:
        raise at_line(problem, source, cells[-1][0]) from None


def read_one(text: str, source: str, warnings: list[Message]) -> Case:
    cases = read_cases(text, source, warnings)
    if len(cases) > 1:
        raise Problem("one-input-only", count=len(cases))
    if not cases:
        raise Problem("dice-count", count=0)
    if cases[0].answer in FACES:  # No answer is that low: it is one die too many.
        raise Problem("dice-count", count=LENGTH + 1)
    return cases[0]


def read_prefix(text: str) -> Dice:
    cells = _split(text)[0]
    prefix = _faces(cells[0] if len(cells) == 1 and cells[0].isdigit() else cells)
    if not 1 <= len(prefix) <= LENGTH:
        raise Problem("prefix-count", count=len(prefix))
    return prefix


def checked(dice: str | Sequence[int]) -> Dice:
    """Validate and return the dice that a Python caller gave."""
    if isinstance(dice, str):
        return read_one(dice, "", []).dice
    if not hasattr(dice, "__iter__"):
        raise Problem("not-dice", value=repr(dice))
    cells = [str(die) if isinstance(die, Integral) else repr(die) for die in dice]
    if len(cells) != LENGTH:
        raise Problem("dice-count", count=len(cells))
    return _faces(cells)
