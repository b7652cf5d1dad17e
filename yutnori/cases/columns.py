"""Work out which columns of a spreadsheet hold the dice and the answer."""

import csv
import re
from contextlib import suppress
from typing import NamedTuple

from oracle.dice import LENGTH

ANSWER = r"정?답|기댓값|기대값|결과|점수|ans|answer|expected|out|result|score"
_ANSWER = re.compile(rf"{ANSWER}|출력|output", re.I)
_DICE = re.compile(r"dice|input|주사위|입력", re.I)
_NUMBERING = re.compile(r"no\.?|n|id|idx|index|row|case|num(ber)?|번호|순번|연번|순서", re.I)
_NOTES = re.compile(r"notes?|memo|comments?|name|date|description|비고|메모|설명|이름|날짜", re.I)
# A mistyped number such as 19O, or an error cell such as #N/A, is no note.
_WORDS = re.compile(r"(?![#\d]).*[^\W\d_]{2}|[^\W\d_]|.*[가-힣]|\d\S* .*[^\W\d_]{2}")


class Columns(NamedTuple):
    delimiter: str
    wanted: list[int]  # The dice in their order, and then the answer.
    width: int

    def cells_of(self, line: str) -> str:
        fields = _fields(line, self.delimiter)
        if len(fields) <= max(self.wanted[:-1], default=0):
            return line  # It is not a row of this table.
        return " ".join([*(fields[i] for i in self.wanted if fields[i:]), *fields[self.width :]])


def _delimiter(line: str) -> str | None:
    bare = re.sub('"[^"]*"', "", line)
    return next((separator for separator in "\t;," if separator in bare), None)


def _fields(line: str, delimiter: str | None) -> list[str]:
    with suppress(csv.Error):
        if delimiter:
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [line]


def named_in(header: str) -> Columns | None:
    """Return the columns that a header names, or None if all are simply to be read in order."""
    delimiter = _delimiter(header)
    names = dict(enumerate(name.strip() for name in _fields(header, delimiter)))
    wanted = [
        place
        for place, name in names.items()
        if not (_NUMBERING.fullmatch(name) or _NOTES.fullmatch(name) or (place, name) == (0, ""))
    ]
    answers = [place for place in wanted if _ANSWER.fullmatch(names[place])]
    dice = [place for place in wanted if place not in answers]
    numbers = {place: int(n) for place in dice for n in re.findall(r"\d\d?", names[place])}
    together = [place for place in dice if _DICE.fullmatch(names[place])]
    if len(set(numbers.values())) == len(numbers) == LENGTH:
        dice = sorted(numbers, key=numbers.__getitem__)
    elif together and answers:
        dice = together
    if not (delimiter and dice) or dice + answers == list(names):
        return None
    return Columns(delimiter, dice + answers, len(names))


def without_notes(line: str, label: re.Pattern[str]) -> str:
    """Return a row without the text fields before and after its numbers, if ten dice remain."""
    kept = [field.strip() for field in _fields(line, _delimiter(line)) if field.strip()]
    for end in 0, -1:
        while len(kept) > 1 and _WORDS.match(kept[end]) and not label.search(kept[end]):
            kept.pop(end)
    rest = " ".join(kept)
    return (
        rest
        if len(re.findall(r"\b[1-5]\b", rest)) >= LENGTH or re.search(r"\d{10}", rest)
        else line
    )
