"""The records of why a solver is wrong: its mistakes, their plays and lines, and its patch."""

from dataclasses import dataclass
from typing import Literal

from oracle.board import Square
from oracle.dice import Dice
from oracle.mistakes import Kind, Mistake
from oracle.replay import Objection
from oracle.rules import Play
from reports.names import of_your_program
from texts.words import Words

Side = Literal["right", "mistaken"]
# A line whose mutant changes the failing tests, the occupancy test, or where a piece is chosen.
LeadKind = Literal["mutant", "occupancy", "choice"]


@dataclass(frozen=True)
class Match:
    id: str


@dataclass(frozen=True)
class Diagnosis:
    """One known mistake that gives every answer."""

    matches: tuple[Match, ...]
    wrong_inputs: int
    wrong_answers: int = 0  # The solver's answers that the match rests on.
    right_answers: int = 0
    play: Play = ()  # The mistaken play for the simplest failing input.
    marked: Side = "mistaken"  # The play that scores higher.
    objection: Objection | None = None  # What the other play's rules say against it.

    @property
    def summary(self) -> str:
        return of_your_program(Mistake.parse(self.matches[0].id), Words("en"))


@dataclass(frozen=True)
class Scene:
    """A mistake at work on one input."""

    dice: Dice
    right: Play
    mistaken: Play  # Empty where the mistake leaves no complete play.
    marked: Side  # The play that scores higher.
    objection: Objection | None  # What the other play's rules say against it.


@dataclass(frozen=True)
class Part:
    """One mistake in an explanation."""

    id: str
    kind: Kind
    squares: tuple[Square, ...]
    same_as: tuple[str, ...] = ()  # Other mistakes that no input could tell from it.
    scene: Scene | None = None

    @property
    def made(self) -> Mistake:
        return Mistake.parse(self.id)

    @property
    def summary(self) -> str:
        return of_your_program(self.made, Words("en"))


@dataclass(frozen=True)
class Explanation:
    exact: bool  # Its rules give every answer that the solver gave, on fresh inputs too.
    explained: int
    wrong_answers: int
    parts: tuple[Part, ...]
    right_answers: int = 0
    wrong_inputs: int | None = None  # How many of all inputs its rules get wrong, where counted.


@dataclass(frozen=True)
class Line:
    """A line of source as it is shown. One that a patch adds has no number."""

    number: int | None
    sign: Literal[" ", "-", "+"]
    text: str


@dataclass(frozen=True)
class Departure:
    """A play that a program tries and the rules forbid, or a legal one that it never tries."""

    kind: Literal["illegal", "missed"]
    dice: Dice
    play: Play  # Its last move departs.
    line: int | None  # That of its first lead.
    mistake: str | None = None  # The id of the one that accounts for it.
    shown: tuple[Line, ...] = ()  # The lines to look at.
    cut_off: bool = False  # The search went no further from the move before.
    is_best: bool = True  # A missed play with no mistake begins a best play.
    scores: tuple[int, ...] = ()  # Those above 0 of the program's best play.
    whole: Play = ()  # A right play that begins with the missed one.


@dataclass(frozen=True)
class Trace:
    inputs: int
    plays: int
    departures: tuple[Departure, ...] = ()
    source: str = ""  # The file that their lines are in.


@dataclass(frozen=True)
class Value:
    """An expression on a line, and the values that it took there during one move."""

    expression: str
    values: tuple[int, ...]


@dataclass(frozen=True)
class Lead:
    """A line that a fault is likely to be on."""

    line: int
    text: str
    mended: int  # The failing tests that the line's best mutant changes,
    tried: int  # out of so many.
    kind: LeadKind = "mutant"
    sure: bool = False
    mistake: str | None = None  # The id of the one that it is for.
    entry: tuple[int, int] | None = None  # Where in `text` the suspect entry of a table stands.
    # Only saved reports of release 0.3 have these, and leads of the kind "occupancy".
    values: tuple[Value, ...] = ()  # At the move that departs.
    names: tuple[str, ...] = ()  # The program's several names for a square that lanes share.


@dataclass(frozen=True)
class Patch:
    diff: str
    lines: tuple[int, ...]  # Those that change, or that new ones go before.
    inputs: int  # On how many the patched text agreed.
    shown: tuple[Line, ...] = ()
    saved: str | None = None
    text: str = ""  # The whole patched file.
    rewrite: bool = False  # It replaces most of the program.
    # For each change, the ids of the mistakes that it removes.
    removes: tuple[tuple[str, ...], ...] = ()
