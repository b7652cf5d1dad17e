"""What a check found. Every format renders from these records, and JSON reads back into them."""

from dataclasses import dataclass
from typing import Literal

from oracle.dice import Dice
from oracle.replay import Objection
from oracle.rules import Play
from reports.names import mistake, sentence
from reports.words import Message, Words

Fault = Literal["crash", "time-limit", "memory-limit", "bad-output"]
Verdict = Literal["agrees", "proved", "wrong", "flaky", "compile-error"] | Fault


@dataclass(frozen=True)
class Discrepancy:
    dice: Dice
    expected: int
    actual: int | None
    fault: Fault | None = None  # Why there is no answer.
    other_answer: int | None = None
    cause: Message | None = None
    output: str = ""


@dataclass(frozen=True)
class Match:
    id: str


@dataclass(frozen=True)
class Diagnosis:
    matches: tuple[Match, ...]
    wrong_inputs: int
    wrong_answers: int = 0  # The solver's answers that the match rests on.
    right_answers: int = 0
    play: Play = ()  # The mistaken play for the simplest failing input.
    marked: Literal["right", "mistaken"] = "mistaken"  # The play that scores higher.
    objection: Objection | None = None  # What the other play's rules say against it.

    @property
    def summary(self) -> str:
        return sentence(Words("en").of(mistake(self.matches[0].id)))


@dataclass(frozen=True)
class Sweep:
    """How far a proof came through the inputs that begin with `prefix`."""

    prefix: Dice
    covered: int
    resumed: int  # The part of `covered` that earlier runs recorded.


@dataclass(frozen=True)
class Result:
    """The findings on one solver."""

    name: str
    verdict: Verdict | None
    runs: int = 0
    discrepancies: tuple[Discrepancy, ...] = ()  # Simplest first.
    diagnosis: Diagnosis | None = None
    problem: Message | None = None  # Why the harness could not run or finish it.
    cause: Message | None = None  # What to mend first, where that is not a rule.
    output: str = ""  # The compiler's.
    notes: tuple[Message, ...] = ()
    play: Play = ()  # A best play for `lead`.
    arguments: tuple[str, ...] = ()  # What names this solver to `yutnori check`.
    slowest: float | None = None
    time_limit: float | None = None
    sweep: Sweep | None = None

    @property
    def ok(self) -> bool:
        return self.verdict in ("agrees", "proved")

    @property
    def error(self) -> str | None:
        return Words("en").of(self.problem) if self.problem else None

    @property
    def lead(self) -> Discrepancy | None:
        """The simplest discrepancy that shows the verdict."""
        showing = (each for each in self.discrepancies if (each.fault or "wrong") == self.verdict)
        return next(showing, self.discrepancies[0] if self.discrepancies else None)


@dataclass(frozen=True)
class Row:
    """A failing input, with every solver's answer or fault; None where it was not run."""

    dice: Dice
    expected: int
    answers: tuple[int | Fault | None, ...]


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    compared: int
    differing: int


@dataclass(frozen=True)
class Findings:
    seed: int
    solvers: tuple[Result, ...]
    side_by_side: tuple[Row, ...] = ()
    pairs: tuple[Pair, ...] = ()
    warnings: tuple[Message, ...] = ()
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        return not self.interrupted and all(result.ok for result in self.solvers)
