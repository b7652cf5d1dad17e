"""The few kinds of block that a report is made of. They hold plain text; each format escapes it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from oracle.rules import Play
from reports.explanations import Line
from texts.words import Words, visible

LISTED = 8  # Longer lists are cut; JSON keeps them whole.


@dataclass(frozen=True)
class Heading:
    text: str
    verdict: str = ""
    tone: str = ""
    anchor: str = ""
    summary: str = ""  # A sentence that follows the verdict.


class Cell(str):
    """Text that a page may link, or give a tone: "good", "bad", "rule", "outcome" or "wraps"."""

    link: str
    tone: str

    def __new__(cls, text: str, *, link: str = "", tone: str = "") -> "Cell":
        cell = super().__new__(cls, text)
        cell.link, cell.tone = link, tone
        return cell


@dataclass(frozen=True)
class Paragraph:
    lines: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str
    label: str = ""
    margin: str = "| "  # In a terminal.

    @property
    def lines(self) -> list[str]:
        lines = self.text.replace("\r\n", "\n").strip("\n").split("\n")
        return [visible(line.expandtabs(4)) for line in lines]


@dataclass(frozen=True)
class Listing:
    """A whole source file with some lines marked. Only a page shows it."""

    name: str
    text: str
    marked: Collection[int]
    anchor: str  # A line's own is this, then "-line-" and its number.


@dataclass(frozen=True, kw_only=True)
class Diff(Code):
    """A patch, which a page colours and lets the reader copy."""

    shown: Sequence[Line]
    patched: str  # The whole file, if it is known.


@dataclass(frozen=True)
class Table:
    header: Sequence[str]  # Empty for a list of labelled facts.
    rows: Sequence[Sequence[str]]
    align: str  # "l" or "r" for each column.

    @property
    def alignments(self) -> list[str]:
        return ["right" if side == "r" else "left" for side in self.align]


@dataclass(frozen=True)
class Shown:
    """A play to draw, and the move in it that matters."""

    title: str
    play: Play
    marked: int | None = None
    is_right: bool = True  # Then its marked move is right too, and the program differs there.


@dataclass(frozen=True)
class Plays(Table):
    """A table of moves, which a format may also draw."""

    shown: Sequence[Shown]


Block = Heading | Paragraph | Code | Table


@dataclass(frozen=True)
class Columns:
    """A story and its plays, which a wide page shows side by side."""

    story: Sequence[Block]
    plays: Sequence[Block]


PageBlock = Block | Listing | Columns


def the_rest(count: int, say: Words, listed: int = LISTED) -> Iterator[Block]:
    if count > listed:
        yield Paragraph([say("and-more", count=count - listed)])
