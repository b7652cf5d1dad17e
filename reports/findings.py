"""What a check found. Every format renders from these records, and JSON reads back into them."""

from dataclasses import dataclass, replace
from typing import Literal

from oracle.board import Square
from oracle.dice import Dice
from oracle.mistakes import Kind, Mistake
from oracle.replay import Objection
from oracle.rules import Play
from reports.names import of_your_program
from reports.words import Message, Words

# How a run gave no number to compare. It is "wrong" where its answer has too many digits to keep.
FailureKind = Literal["crash", "time-limit", "memory-limit", "bad-output", "wrong"]
Verdict = Literal["agrees", "proved", "flaky", "compile-error"] | FailureKind
Side = Literal["right", "mistaken"]
# A line whose mutant changes the failing tests, the occupancy test, or where a piece is chosen.
LeadKind = Literal["mutant", "occupancy", "choice"]
Shell = Literal["posix", "powershell"]


@dataclass(frozen=True)
class Discrepancy:
    dice: Dice
    expected: int
    actual: int | None
    fault: FailureKind | None = None  # Why there is no answer.
    other_answer: int | None = None
    cause: Message | None = None
    output: str = ""
    alone: bool = True  # False where it fails only in a batch.
    printed: str = ""  # What a function printed during this call.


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
class Patch:
    diff: str
    lines: tuple[int, ...]  # Those that change, or that new ones go before.
    inputs: int  # On how many the patched text agreed.
    shown: tuple[Line, ...] = ()
    saved: str | None = None
    text: str = ""  # The whole patched file.
    rewrite: bool = False  # It replaces most of the program.
    removes: tuple[
        tuple[str, ...], ...
    ] = ()  # For each change, the ids of the mistakes it removes.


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
class Coverage:
    """What a solver was run on, once every known mistake is ruled out."""

    mistakes: int  # The known ones that the core exposes.
    examples: int
    examples_run: int
    wide: int
    wide_run: int
    by_traces: bool = False  # The budget cut the core, and clean traces stand in for it.

    @property
    def whole(self) -> bool:
        return (self.examples_run, self.wide_run) == (self.examples, self.wide)


@dataclass(frozen=True)
class Sweep:
    """How far a proof came through the inputs that begin with `prefix`."""

    prefix: Dice
    covered: int
    resumed: int  # The part of `covered` that earlier runs recorded.


@dataclass(frozen=True)
class Replay:
    """What became of the inputs that a solver failed in a saved report."""

    inputs: int
    fixed: int
    failing: int  # Any others were not run, because the solver was stopped.


@dataclass(frozen=True)
class Result:
    """The findings on one solver."""

    name: str
    verdict: Verdict | None
    runs: int = 0
    discrepancies: tuple[Discrepancy, ...] = ()  # Simplest first.
    diagnosis: Diagnosis | None = None
    problem: Message | None = None  # Why the harness could not run or finish it.
    cause: Message | None = None  # What to fix first, where that is not a rule.
    output: str = ""  # The compiler's.
    notes: tuple[Message, ...] = ()
    play: Play = ()  # A best play for `lead`.
    arguments: tuple[str, ...] = ()  # What names this solver to `yutnori check`.
    slowest: float | None = None
    time_limit: float | None = None
    sweep: Sweep | None = None
    explanation: Explanation | None = None
    coverage: Coverage | None = None
    patchable: bool = False  # `yutnori fix` has yet to try it, and can.
    patch: Patch | None = None
    leads: tuple[Lead, ...] = ()
    trace: Trace | None = None
    sha256: str | None = None  # Of its source or its executable.
    median: float | None = None  # CPU seconds of a run.
    replay: Replay | None = None
    partial: "Partial | None" = None
    not_fixed: Message | None = None  # From `fix`: why it stopped with no patch.
    right_of: tuple[int, int] | None = None  # From `grade`: its right answers, and the inputs.

    @property
    def ok(self) -> bool:
        return self.verdict in ("agrees", "proved")

    @property
    def failed(self) -> bool:
        return self.verdict is not None and not self.ok

    def noting(self, *notes: Message) -> "Result":
        return replace(self, notes=(*self.notes, *notes))

    @property
    def error(self) -> str | None:
        return Words("en").of(self.problem) if self.problem else None

    @property
    def lead(self) -> Discrepancy | None:
        """The simplest discrepancy that shows the verdict."""
        showing = (each for each in self.discrepancies if (each.fault or "wrong") == self.verdict)
        return next(showing, self.discrepancies[0] if self.discrepancies else None)


@dataclass(frozen=True)
class Partial:
    """In a report saved by release 0.3, a change after which the program was still wrong."""

    patch: Patch
    remaining: Result  # The findings on the changed program.


@dataclass(frozen=True)
class Row:
    """A failing input, with every solver's answer or fault; None where it was not run."""

    dice: Dice
    expected: int
    answers: tuple[int | FailureKind | None, ...]


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    compared: int
    differing: int


@dataclass(frozen=True)
class Facts:
    """All that a check found."""

    seed: int
    solvers: tuple[Result, ...]
    side_by_side: tuple[Row, ...] = ()
    pairs: tuple[Pair, ...] = ()
    warnings: tuple[Message, ...] = ()
    interrupted: bool = False
    shell: Shell = "posix"  # For which commands are quoted.
    version: str | None = None  # yutnori's.
    started: str | None = None  # In ISO 8601.
    command: tuple[str, ...] = ()  # The words after `yutnori` that run it all again.
    uses_the_seed: bool = True  # False where only the user's own inputs ran.

    @property
    def ok(self) -> bool:
        return not self.interrupted and all(result.ok for result in self.solvers)
