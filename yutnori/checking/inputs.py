"""Which inputs a check runs. They never depend on the number of jobs."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from oracle import suite
from oracle.answers import right_answer
from oracle.dice import SAMPLES, Dice
from reports import stored
from reports.files import is_a_report
from texts.problems import Problem
from texts.words import Message, message
from yutnori.cases import files
from yutnori.checking.drawing import Drawing
from yutnori.checking.options import Options


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Inputs:
    """The inputs of a check, in the order in which they run."""

    seed: int
    own: Sequence[Dice] = ()  # The samples and the user's cases. No budget cuts them.
    core: Sequence[Dice] = ()
    drawing: Drawing = field(default_factory=Drawing)
    wide: Sequence[Dice] = ()
    nothing_else: bool = False  # No more runs, not even to explain.
    # By a solver's name, the inputs that it failed in a saved report. They come first in `own`.
    replayed: Mapping[str, Sequence[Dice]] = field(default_factory=dict)
    started: str = field(default_factory=now)

    @property
    def count(self) -> int:
        return len({*self.own, *self.core, *self.wide}) + self.drawing.count

    def beginning_with(self, first: Sequence[Dice]) -> "Inputs":
        return replace(self, own=[*first, *self.own])

    def replayed_for(self, name: str) -> list[Dice]:
        """Return the inputs that this solver failed in a saved report.

        A solver that the report does not name may have been renamed, so it gets all solvers'
        inputs.
        """
        lists = [self.replayed[name]] if name in self.replayed else self.replayed.values()
        return list(dict.fromkeys(dice for failed in lists for dice in failed))


def chosen(options: Options, warnings: list[Message]) -> Inputs:
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    if options.dice:
        return Inputs(seed, [options.dice], nothing_else=True)
    cases: list[Dice] = []
    replayed: dict[str, list[Dice]] = {}
    for case in options.cases:
        if isinstance(case, tuple):
            cases.append(case)
        elif is_a_report(Path(case), files.MOST_BYTES):
            for result in stored.load(Path(case)).solvers:
                failing = [discrepancy.dice for discrepancy in result.discrepancies]
                replayed.setdefault(result.name, []).extend(failing)
        else:
            cases += files.load(Path(case), right_answer, warnings)
    first = [dice for failed in replayed.values() for dice in failed]
    if replayed and not first:
        if options.only_cases and not cases:
            raise Problem("nothing-to-replay")
        warnings.append(message("nothing-to-replay"))
    if options.only_cases:
        return Inputs(seed, [*first, *cases], nothing_else=True, replayed=replayed)
    data, own = suite.load(), [*first, *SAMPLES, *cases]
    drawing = Drawing(options.examples, seed, taken=[*SAMPLES, *data.inputs])
    return Inputs(seed, own, data.core, drawing, data.wide, replayed=replayed)
