"""What a check found. Every format renders from these records, and JSON reads back into them."""

from dataclasses import dataclass, replace
from typing import Literal

from oracle.dice import Dice
from oracle.rules import Play
from reports.explanations import Diagnosis, Explanation, Lead, Patch, Trace
from texts.words import Message, Words

# How a run gave no number to compare. It is "wrong" where its answer has too many digits to keep.
FailureKind = Literal["crash", "time-limit", "memory-limit", "bad-output", "wrong"]
Verdict = Literal["agrees", "proved", "flaky", "compile-error"] | FailureKind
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
    play: Play = ()  # A best play for `simplest_failure`.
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
    def simplest_failure(self) -> Discrepancy | None:
        """The simplest discrepancy that shows the verdict."""
        showing = (
            failed for failed in self.discrepancies if (failed.fault or "wrong") == self.verdict
        )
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
